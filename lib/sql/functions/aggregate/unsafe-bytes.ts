/** A struct or an array in the binary form in which Spark holds it, and from which it takes its hash code. */
import { concatBytes } from "@noble/hashes/utils.js";
import { encodeText } from "@/lib/common/text";
import { storedType } from "../../runtime/physical";
import { LONG_DIGITS } from "../../types/coercion";
import type { DataType } from "../../types/data-type";
import type { Value } from "../../values/value";

const WORD = 8;
const WIDTHS: Partial<Record<DataType["kind"], number>> = { boolean: 1, byte: 1, short: 2, int: 4, date: 4, float: 4 };

const widthOf = (type: DataType): number => WIDTHS[storedType(type).kind] ?? WORD;
const inWords = (bytes: number): number => Math.ceil(bytes / WORD) * WORD;

export function hasUnsafeForm(type: DataType): boolean {
  if (type.kind === "array") return hasUnsafeForm(type.element);
  if (type.kind === "struct") return type.fields.every((field) => hasUnsafeForm(field.type));
  if (type.kind === "decimal") return type.precision <= LONG_DIGITS;
  return !["map", "variant", "calendarInterval", "null"].includes(type.kind);
}

function scalarBytes(value: Value, type: DataType): Uint8Array {
  const Numbers = type.kind === "float" ? Float32Array : type.kind === "double" ? Float64Array : undefined;
  const { buffer } = Numbers ? Numbers.of(Number(value)) : BigInt64Array.of(BigInt(value as number));
  return new Uint8Array(buffer, 0, widthOf(type));
}

/** A bit for each null, a slot for each part, and then the parts that are too long for a slot. */
function layOut(parts: Value[], typeAt: (index: number) => DataType, header: Uint8Array, width: number): Uint8Array {
  const slotsStart = header.length + inWords(parts.length / 8);
  const fixed = new Uint8Array(slotsStart + inWords(parts.length * width));
  fixed.set(header);
  const pieces: Uint8Array[] = [fixed];
  let size = fixed.length;
  for (const [i, part] of parts.entries()) {
    if (part === null) fixed[header.length + (i >> 3)] |= 1 << (i & 7);
    else if (typeof part !== "string" && typeof part !== "object")
      fixed.set(scalarBytes(part, typeAt(i)), slotsStart + i * width);
    else {
      const bytes = unsafeBytes(part, typeAt(i));
      fixed.set(new Uint8Array(Uint32Array.of(bytes.length, size).buffer), slotsStart + i * width);
      pieces.push(bytes, new Uint8Array(inWords(bytes.length) - bytes.length));
      size += inWords(bytes.length);
    }
  }
  return concatBytes(...pieces);
}

export function unsafeBytes(value: Value, type: DataType): Uint8Array {
  const parts = value as Value[];
  if (type.kind === "struct") return layOut(parts, (i) => type.fields[i].type, new Uint8Array(), WORD);
  if (type.kind !== "array") return typeof value === "string" ? encodeText(value) : (value as Uint8Array);
  return layOut(parts, () => type.element, scalarBytes(parts.length, { kind: "long" }), widthOf(type.element));
}
