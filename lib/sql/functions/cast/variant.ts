/** Casts from and to VARIANT, which is held as JSON text. */
import { notSupported } from "@/lib/common/errors";
import * as tokens from "@/lib/formats/json/tape";
import { jsonWriter } from "@/lib/formats/json/write";
import { OptionSet } from "@/lib/formats/options";
import { sqlString } from "../../runtime/literal";
import { arrayOf, isNested, isNumeric, mapOf, STRING, structOf, VARIANT, type DataType } from "../../types/data-type";
import { sqlTypeName } from "../../types/text";
import { formatTimestamp } from "../../values/datetime";
import { parseDecimal, rescale } from "../../values/decimal";
import { valueToText } from "../../values/text";
import type { Value } from "../../values/value";
import { message, quotedType, raise, shown } from "../declare/errors";
import { inJavaScript, remembered } from "../declare/javascript";
import { share } from "../declare/share";
import { entrySql, fieldOf, mapEntries, mapList, structSql, typed, unlessNull, when } from "../declare/sql";
import { castableText, readSent, sendSql } from "../json/nested-values";
import { parseStrictly } from "../json/parsed-text";
import { membersNamed } from "../json/paths";
import { castSql } from "./cast";
import type { Conversion } from "./conversion";

const { ARRAY, OBJECT, ROOT } = tokens;
const INTEGRAL_KINDS = ["byte", "short", "int", "long"];

const typeFrom = remembered((json): DataType => JSON.parse(json));

/** Text that CAST from STRING reads as the variant's value in the type `kind`. Null when there is none. */
const scalarText = inJavaScript(["string", "string"], "string", (variant, kind) => {
  const tape = parseStrictly(variant);
  if (!tape || variant === "null") return null;
  if (tape.isString(ROOT) || kind === "string") return tape.text(ROOT);
  const number = parseDecimal(variant === "true" ? "1" : variant === "false" ? "0" : variant);
  if (!number || ["date", "timestampNtz", "binary"].includes(kind)) return null;
  const { unscaled, scale } = number;
  if (kind === "boolean") return String(unscaled !== 0n);
  if (INTEGRAL_KINDS.includes(kind))
    return String(scale > 0 ? unscaled / 10n ** BigInt(scale) : rescale(unscaled, scale, 0));
  if (kind === "timestamp") return /^[tf]/.test(variant) ? null : formatTimestamp(rescale(unscaled, scale, 6));
  return `${unscaled}e${-scale}`;
});

/** The variant one level unpacked: a container of the given type whose parts are still variants. */
const unpacked = inJavaScript(["string", "string"], "string", (variant, typeJson) => {
  const [tape, type] = [parseStrictly(variant), typeFrom(typeJson)];
  if (tape?.kind(ROOT) !== (type.kind === "array" ? ARRAY : OBJECT)) return null;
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
      : castSql(scalarText(variant, sqlString(to.kind)), STRING, to, "try", emit);
    if (mode === "try" || to.kind === "string") return attempt;
    const text = message`The variant value \`${shown(variant)}\` cannot be cast into ${quotedType(to)}. Please use \`try_variant_get\` instead.`;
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

const textJson = jsonWriter(STRING, new OptionSet({}, ["jsonWriter"]));

/** In a VARIANT's spelling: names are sorted, a decimal loses its final zeros, and a double keeps its own. */
function variantOf(value: Value, type: DataType): string {
  if (value === null) return "null";
  const parts = value as Value[];
  const object = (members: [string, string][]): string =>
    `{${members.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, json]) => `${textJson(name)}:${json}`)}}`;
  switch (type.kind) {
    case "array":
      return `[${parts.map((element) => variantOf(element, type.element))}]`;
    case "struct":
      return object(type.fields.map((each, i) => [each.name, variantOf(parts[i], each.type)]));
    case "map":
      return object((value as Value[][]).map(([key, item]) => [String(key), variantOf(item, type.value)]));
    case "string":
      return textJson(value);
    case "decimal":
      return valueToText(value, type, "cast").replace(/\.0*$|(?<=\.\d*)0+$/, "");
    default: {
      const text = valueToText(value, type, "cast");
      return typeof value === "number" && !Number.isFinite(value) ? textJson(text) : text;
    }
  }
}

const sentAsVariant = inJavaScript(["string", "string"], "string", (sent, typeJson) => {
  const type = typeFrom(typeJson);
  const value = readSent(sent, type);
  return value === null ? null : variantOf(value, type);
});

export function toVariant({ sql, from, emit }: Conversion): string {
  requireJsonTypes(from);
  return sentAsVariant(sendSql(sql, from, emit), sqlString(JSON.stringify(from)));
}

function requireJsonTypes(type: DataType): void {
  if (type.kind === "array") return requireJsonTypes(type.element);
  if (type.kind === "map") return requireJsonTypes(type.value);
  if (type.kind === "struct") return type.fields.forEach((each) => requireJsonTypes(each.type));
  if (isNumeric(type) || ["string", "boolean", "variant", "null"].includes(type.kind)) return;
  throw notSupported(`${sqlTypeName(type)} inside a VARIANT`, "Cast it to STRING first.");
}
