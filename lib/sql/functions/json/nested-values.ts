/** DuckDB passes only text to JavaScript and back, so structs, arrays and maps travel as text. */
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { fieldName, storedType } from "../../runtime/physical";
import type { DataType } from "../../types/data-type";
import { formatDate, formatTimestamp } from "../../values/datetime";
import { formatDecimal } from "../../values/decimal";
import type { Value } from "../../values/value";
import { share, type Namer } from "../declare/share";
import { asText, fieldOf, mapEntries, mapList, when } from "../declare/sql";

/** Text that DuckDB's CAST turns into `value`, which must be inside a struct, an array or a map. */
export function castableText(value: Value, dataType: DataType): string {
  if (value === null) return "NULL";
  const type = storedType(dataType);
  const parts = value as Value[];
  switch (type.kind) {
    case "struct": {
      let text = "";
      for (let i = 0; i < type.fields.length; i++)
        text += `${i > 0 ? "," : "{"}${fieldName(i)}:${castableText(parts[i] ?? null, type.fields[i].type)}`;
      return `${text}}`;
    }
    case "array":
      return `[${parts.map((element) => castableText(element, type.element))}]`;
    case "map":
      return `{${(value as Value[][]).map(([key, item]) => `${castableText(key, type.key)}=${castableText(item, type.value)}`)}}`;
    case "string":
      return `'${/['\\]/.test(value as string) ? (value as string).replace(/['\\]/g, "\\$&") : value}'`;
    case "binary":
      return `'${bytesToHex(value as Uint8Array).replace(/../g, "\\\\x$&")}'`;
    case "decimal":
      return formatDecimal(value as bigint, type.scale);
    case "date":
      return formatDate(value as number).replace("+", "");
    case "timestamp":
      return formatTimestamp(value as bigint).replace("+", "");
    default:
      return Object.is(value, -0) ? "-0.0" : String(value);
  }
}

/** Each scalar, and the size of each container, is sent with a bar after it. */
const NULL_PIECE = "\\n";

/** SQL for the text from which `readSent` gives the value back. */
export function sendSql(sql: string, dataType: DataType, emit: Namer): string {
  const type = storedType(dataType);
  const piece = (text: string): string => `coalesce(${text}, '${NULL_PIECE}') || '|'`;
  const list = (size: string, pieces: string): string =>
    `concat(${piece(asText(size))}, list_aggregate(${pieces}, 'string_agg', ''))`;
  return share(emit, [sql], (value) => {
    switch (type.kind) {
      case "struct": {
        const fields = type.fields.map((each, i) => sendSql(fieldOf(value, i), each.type, emit));
        return when(`${value} IS NULL`, `'${NULL_PIECE}|'`, `concat('|', ${fields.join(", ")})`);
      }
      case "array":
        return list(
          `len(${value})`,
          mapList(emit, value, (element) => sendSql(element, type.element, emit)),
        );
      case "map": {
        const entry = (key: string, item: string) =>
          `concat(${sendSql(key, type.key, emit)}, ${sendSql(item, type.value, emit)})`;
        return list(`cardinality(${value})`, mapEntries(emit, value, entry));
      }
      case "string":
        return piece(`replace(replace(${value}, '\\', '\\s'), '|', '\\b')`);
      case "binary":
        return piece(`hex(${value})`);
      case "date":
        return piece(asText(`${value} - DATE '1970-01-01'`));
      default:
        return piece(asText(type.kind === "timestamp" ? `epoch_us(${value})` : value));
    }
  });
}

export function readSent(text: string, valueType: DataType): Value {
  let next = 0;
  const read = (dataType: DataType): Value => {
    const piece = text.slice(next, text.indexOf("|", next));
    next += piece.length + 1;
    if (piece === NULL_PIECE) return null;
    const type = storedType(dataType);
    switch (type.kind) {
      case "struct":
        return type.fields.map((each) => read(each.type));
      case "array":
        return Array.from({ length: Number(piece) }, () => read(type.element));
      case "map":
        return Array.from({ length: Number(piece) }, () => [read(type.key), read(type.value)]);
      case "string":
        return piece.includes("\\") ? piece.replaceAll("\\b", "|").replaceAll("\\s", "\\") : piece;
      case "binary":
        return hexToBytes(piece);
      case "boolean":
        return piece === "true";
      case "long":
      case "timestamp":
      case "decimal":
        return BigInt(type.kind === "decimal" ? piece.replace(".", "") : piece);
      default: {
        const number = Number(piece.endsWith("inf") ? piece.replace("inf", "Infinity") : piece);
        return type.kind === "float" ? Math.fround(number) : number;
      }
    }
  };
  return read(valueType);
}
