/** The type of what VARIANTs hold, as `schema_of_variant` spells it. */
import * as tokens from "@/lib/formats/json/tape";
import { commonScalarType, decimalTypeOf } from "@/lib/formats/values/infer-value";
import { readInteger } from "@/lib/formats/values/numbers";
import { widerTypeWithoutStrings } from "../../types/coercion";
import {
  arrayOf,
  BOOLEAN,
  DOUBLE,
  field,
  LONG,
  NULL,
  STRING,
  structOf,
  VARIANT,
  type DataType,
} from "../../types/data-type";
import { quoteIfNeeded, sqlTypeName } from "../../types/text";
import { parseDecimal } from "../../values/decimal";
import { isHeldDouble, untagged, variantText } from "../../values/variant";
import { containerKind } from "../cast/variant";
import { parseStrictly } from "./parsed-text";

function scalarType(tape: tokens.Tape, token: number): DataType {
  const kind = tape.kind(token);
  if (tape.isString(token)) return STRING;
  if (kind === tokens.NULL) return NULL;
  if (kind === tokens.TRUE || kind === tokens.FALSE) return BOOLEAN;
  if (readInteger(tape.bytes, tape.start(token), tape.end(token)) !== undefined) return LONG;
  const text = tape.text(token);
  const scalar = untagged(text);
  if (scalar) return { kind: scalar.kind };
  const exact = isHeldDouble(text) ? undefined : parseDecimal(variantText(text));
  return exact ? decimalTypeOf(exact) : DOUBLE;
}

function typeOf(tape: tokens.Tape, token: number): DataType {
  const kind = containerKind(tape, token);
  if (kind === undefined) return scalarType(tape, token);
  const children = tape.children(token);
  if (kind === tokens.ARRAY) return arrayOf(children.map((each) => typeOf(tape, each)).reduce(merged, NULL));
  return structOf(children.map((name) => field(tape.text(name), typeOf(tape, tape.after(name)))));
}

const isExact = ({ kind }: DataType): boolean => kind === "long" || kind === "decimal";

function merged(a: DataType, b: DataType): DataType {
  if (a.kind === "array" && b.kind === "array") return arrayOf(merged(a.element, b.element));
  if (a.kind === "struct" && b.kind === "struct") {
    const types = new Map<string, DataType>();
    for (const { name, type } of [...a.fields, ...b.fields]) types.set(name, merged(types.get(name) ?? NULL, type));
    return structOf([...types.keys()].sort().map((name) => field(name, types.get(name) ?? NULL)));
  }
  return isExact(a) && isExact(b) ? commonScalarType(a, b) : (widerTypeWithoutStrings(a, b, false) ?? VARIANT);
}

function nameOf(type: DataType): string {
  if (type.kind === "array") return `ARRAY<${nameOf(type.element)}>`;
  if (type.kind !== "struct") return sqlTypeName(type);
  return `OBJECT<${type.fields.map((each) => `${quoteIfNeeded(each.name)}: ${nameOf(each.type)}`).join(", ")}>`;
}

export function variantSchema(variants: string[]): string {
  const types = variants.map((variant) => {
    const tape = parseStrictly(variant);
    return tape ? typeOf(tape, tokens.ROOT) : NULL;
  });
  return nameOf(types.reduce(merged, NULL));
}
