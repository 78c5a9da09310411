/** Casts from and to VARIANT, which is held as `values/variant.ts` says. */
import { decodeText, encodeText } from "@/lib/common/text";
import { startsWithAt } from "@/lib/formats/bytes";
import { doubleJson } from "@/lib/formats/json/compact";
import { quoteJson } from "@/lib/formats/json/quote";
import * as tokens from "@/lib/formats/json/tape";
import { sqlString } from "../../runtime/literal";
import {
  arrayOf,
  BINARY,
  isNested,
  mapOf,
  STRING,
  structOf,
  VARIANT,
  type DataType,
  type SimpleKind,
} from "../../types/data-type";
import { floorDivide, MICROS_PER_SECOND } from "../../values/calendar";
import { formatTimestamp, parseTimestampText } from "../../values/datetime";
import { formatDecimal, parseDecimal, roundUnscaled } from "../../values/decimal";
import { formatDouble, formatFloat } from "../../values/number-text";
import { valueToText } from "../../values/text";
import type { Value } from "../../values/value";
import { heldDecimal, heldDouble, TAG_START, tagged, untagged, variantText } from "../../values/variant";
import { fromWire, toWire } from "../../values/wire";
import { message, quotedType, raise, shown } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { entrySql, fieldOf, mapEntries, mapList, structSql, typed, unlessNull, when } from "../declare/sql";
import { castableText, readSent, sendSql } from "../json/nested-values";
import { parseStrictly } from "../json/parsed-text";
import { membersNamed } from "../json/paths";
import { castSql } from "./cast";
import type { Conversion } from "./conversion";
import { textSql, typeOfJson } from "./to-text";

const { ARRAY, OBJECT, ROOT } = tokens;
const INTEGRAL_KINDS = ["byte", "short", "int", "long"];

const TAG_BYTES = encodeText(TAG_START);
const UTC_OFFSET = "+00:00";

/** OBJECT or ARRAY, or undefined for a scalar, which may be held as an object. */
export function containerKind(tape: tokens.Tape, token: number): number | undefined {
  const kind = tape.kind(token);
  if (kind !== OBJECT) return kind === ARRAY ? kind : undefined;
  return startsWithAt(tape.bytes, tape.start(token), TAG_BYTES) ? undefined : kind;
}

function numberText(text: string, kind: string): string | null {
  const number = parseDecimal(text);
  if (!number || ["date", "timestampNtz"].includes(kind)) return null;
  const { unscaled, scale } = number;
  const truncated = (places: number): bigint =>
    roundUnscaled(unscaled, scale, places, unscaled < 0n ? "ceil" : "floor");
  if (kind === "boolean") return String(unscaled !== 0n);
  if (INTEGRAL_KINDS.includes(kind)) return String(truncated(0));
  return kind === "timestamp" ? formatTimestamp(truncated(6)) : text;
}

function taggedText(from: SimpleKind, text: string, kind: string): string | null {
  if (from === "binary") return kind === "string" ? decodeText(fromWire(text, BINARY) as Uint8Array) : null;
  if (from === "float" || from === "double") {
    if (kind === "string" || kind === "float") return text;
    const value = from === "float" ? Math.fround(Number(text)) : Number(text);
    if (Number.isFinite(value)) return numberText(formatDouble(value), kind);
    return kind === "boolean" ? "true" : kind === "double" ? text : null;
  }
  const time = text.replace(UTC_OFFSET, "");
  if (["string", "date", "timestamp", "timestampNtz"].includes(kind)) return time;
  const micros = from === "timestamp" && kind !== "boolean" ? parseTimestampText(time) : undefined;
  if (micros === undefined) return null;
  return INTEGRAL_KINDS.includes(kind) ? String(floorDivide(micros, MICROS_PER_SECOND)) : formatDecimal(micros, 6);
}

/** Text that CAST from STRING reads as the variant's value in the type `kind`. Null when there is none. */
const scalarText = inJavaScript(["string", "string"], "string", (variant, kind) => {
  if (variant === "null") return null;
  if (variant.startsWith('"')) return parseStrictly(variant)?.text(ROOT);
  const scalar = untagged(variant);
  if (scalar) return taggedText(scalar.kind, scalar.text, kind);
  if (kind === "string") return variantText(variant);
  if (variant !== "true" && variant !== "false") return numberText(variant, kind);
  return kind === "timestamp" ? null : numberText(variant === "true" ? "1" : "0", kind);
});

const scalarBytes = inJavaScript(["string"], "binary", (variant) => {
  if (variant.startsWith('"')) return encodeText(JSON.parse(variant));
  const scalar = untagged(variant);
  return scalar?.kind === "binary" ? (fromWire(scalar.text, BINARY) as Uint8Array) : null;
});

/** The variant one level unpacked: a container of the given type whose parts are still variants. */
const unpacked = inJavaScript(["string", "string"], "string", (variant, typeJson) => {
  const [tape, type] = [parseStrictly(variant), typeOfJson(typeJson)];
  if (!tape || containerKind(tape, ROOT) !== (type.kind === "array" ? ARRAY : OBJECT)) return null;
  const partOf = (child: number): Value =>
    type.kind === "array" ? tape.json(child) : [tape.text(child), tape.json(tape.after(child))];
  const parts =
    type.kind === "struct"
      ? type.fields.map(({ name }) => membersNamed(tape, ROOT, name).map((value) => tape.json(value))[0] ?? null)
      : tape.children(ROOT).map(partOf);
  return castableText(parts, type);
});

export function fromVariant(conversion: Conversion): string {
  const { sql, to, mode, emit } = conversion;
  if (to.kind === "variant") return sql;
  return share(emit, [sql], (variant) => {
    const attempt = isNested(to)
      ? nestedFromVariant({ ...conversion, sql: variant })
      : to.kind === "binary"
        ? scalarBytes(variant)
        : castSql(scalarText(variant, sqlString(to.kind)), STRING, to, "try", emit);
    if (mode === "try" || to.kind === "string") return attempt;
    const text = message`The variant value \`${shown(textSql(variant, VARIANT, emit))}\` cannot be cast into ${quotedType(to)}. Please use \`try_variant_get\` instead.`;
    return `coalesce(${attempt}, ${when(`${variant} <> 'null'`, raise("INVALID_VARIANT_CAST", text))})`;
  });
}

function nestedFromVariant(conversion: Conversion): string {
  const { sql, to, emit } = conversion;
  const part = (variant: string, type: DataType): string => fromVariant({ ...conversion, sql: variant, to: type });
  const unpack = (type: DataType): string => typed(unpacked(sql, sqlString(JSON.stringify(type))), type);
  if (to.kind === "array") return mapList(emit, unpack(arrayOf(VARIANT)), (element) => part(element, to.element));
  if (to.kind === "map") {
    return `map_from_entries(${mapEntries(emit, unpack(mapOf(STRING, VARIANT)), (key, value) => entrySql(key, part(value, to.value)))})`;
  }
  const fields = to.kind === "struct" ? to.fields : [];
  return share(emit, [unpack(structOf(fields.map((each) => ({ ...each, type: VARIANT }))))], (struct) =>
    unlessNull([struct], structSql(fields.map(({ type }, i) => part(fieldOf(struct, i), type)))),
  );
}

function variantOf(value: Value, type: DataType): string {
  if (value === null) return "null";
  const parts = value as Value[];
  const object = (members: [string, string][]): string =>
    `{${members.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, json]) => `${quoteJson(name)}:${json}`)}}`;
  switch (type.kind) {
    case "array":
      return `[${parts.map((element) => variantOf(element, type.element))}]`;
    case "struct":
      return object(type.fields.map((each, i) => [each.name, variantOf(parts[i], each.type)]));
    case "map":
      return object((value as Value[][]).map(([key, item]) => [String(key), variantOf(item, type.value)]));
    case "string":
      return quoteJson(value as string);
    case "decimal":
      return heldDecimal(value as bigint, type.scale);
    case "double":
      return heldDouble(value as number);
    case "float":
      return tagged(type.kind, doubleJson(value as number, formatFloat(value as number)));
    case "binary":
      return tagged(type.kind, `"${toWire(value, type)}"`);
    case "date":
    case "timestamp":
    case "timestampNtz":
      return tagged(type.kind, `"${valueToText(value, type, "cast")}${type.kind === "timestamp" ? UTC_OFFSET : ""}"`);
    default:
      return String(value);
  }
}

const sentAsVariant = inJavaScript(["string", "string"], "string", (sent, typeJson) => {
  const type = typeOfJson(typeJson);
  const value = readSent(sent, type);
  return value === null ? null : variantOf(value, type);
});

export function toVariant({ sql, from, emit }: Conversion): string {
  return sentAsVariant(sendSql(sql, from, emit), sqlString(JSON.stringify(from)));
}
