/** The two ways in which a stored schema grows: more fields, and wider numbers. */
import { canWiden } from "@/lib/delta/widening";
import { MAX_PRECISION } from "@/lib/sql/types/coercion";
import { decimal, findField, isIntegral, sameName, structOf } from "@/lib/sql/types/data-type";
import type { DataType, DecimalType, StructType } from "@/lib/sql/types/data-type";

/** `known`, with the fields that only `found` has put last at each depth. No type changes. */
export function withNewFields(known: StructType, found: StructType): StructType {
  const kept = known.fields.map((each) => ({ ...each, type: grown(each.type, findField(found, each.name)?.type) }));
  return structOf([...kept, ...found.fields.filter(({ name }) => !findField(known, name))]);
}

function grown(known: DataType, found: DataType | undefined): DataType {
  if (known.kind === "struct" && found?.kind === "struct") return withNewFields(known, found);
  if (known.kind === "array" && found?.kind === "array")
    return { ...known, element: grown(known.element, found.element) };
  if (known.kind === "map" && found?.kind === "map") return { ...known, value: grown(known.value, found.value) };
  return known;
}

/** The type that holds both, when a column of `current` can be widened to it. */
export function widenedType(current: DataType, found: DataType): DataType | undefined {
  const [a, b] = [heldByDecimal(current), heldByDecimal(found)];
  let wider = found;
  if (a && b && (current.kind === "decimal" || found.kind === "decimal")) {
    const scale = Math.max(a.scale, b.scale);
    const precision = Math.max(a.precision - a.scale, b.precision - b.scale) + scale;
    if (precision > MAX_PRECISION) return undefined;
    wider = decimal(precision, scale);
  }
  return canWiden(current, wider) ? wider : undefined;
}

/** Delta counts ten digits for every integer narrower than a BIGINT. */
function heldByDecimal(type: DataType): DecimalType | undefined {
  if (isIntegral(type)) return decimal(type.kind === "long" ? 20 : 10, 0);
  return type.kind === "decimal" ? type : undefined;
}

/** Paths are those of schema hints: field names, `element`, `key` and `value`. */
export function typeAt(type: DataType | undefined, [step, ...rest]: string[]): DataType | undefined {
  if (step === undefined) return type;
  if (type?.kind === "struct") return typeAt(findField(type, step)?.type, rest);
  if (type?.kind === "array") return typeAt(type.element, rest);
  return type?.kind === "map" ? typeAt(step === "key" ? type.key : type.value, rest) : undefined;
}

export function withTypeAt(schema: StructType, [name, ...rest]: string[], replacement: DataType): StructType {
  const replaced = (type: DataType, path: string[]): DataType => {
    if (path.length === 0) return replacement;
    if (type.kind === "struct") return withTypeAt(type, path, replacement);
    if (type.kind === "array") return { ...type, element: replaced(type.element, path.slice(1)) };
    if (type.kind !== "map") return type;
    const side = path[0] === "key" ? "key" : "value";
    return { ...type, [side]: replaced(type[side], path.slice(1)) };
  };
  return structOf(
    schema.fields.map((each) => (sameName(each.name, name) ? { ...each, type: replaced(each.type, rest) } : each)),
  );
}
