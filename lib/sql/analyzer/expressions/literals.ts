import type { DataType } from "../../types/data-type";
import { hexBytes, valueToText } from "../../values/text";
import type { Value } from "../../values/value";
import type { Environment } from "../environment";
import { isConstant, type Typed } from "../typed";

export function literal(value: Value, type: DataType): Typed {
  return { kind: "literal", value, type, nullable: value === null, label: labelOf(value, type), children: [] };
}

/** The value of an expression that depends on no row, else undefined. */
export function constantOf(node: Typed, env: Environment): Value | undefined {
  if (node.kind === "literal") return node.value;
  return isConstant(node) ? env.evaluate.constant(node) : undefined;
}

function labelOf(value: Value, type: DataType): string {
  if (value === null) return "NULL";
  if (value instanceof Uint8Array) {
    return `X'${hexBytes(value).join("")}'`;
  }
  if (type.kind === "array" && Array.isArray(value)) {
    const quote = type.element.kind === "string" ? "'" : "";
    const elements = value.map((each) => (each === null ? "NULL" : quote + labelOf(each, type.element) + quote));
    return `ARRAY(${elements.join(", ")})`;
  }
  const text = valueToText(value, type, "cast");
  if (type.kind === "decimal") return scientificIfTiny(text);
  const keyword = KEYWORDS[type.kind];
  return keyword ? `${keyword} '${text}'` : text;
}

/** Java writes a decimal with an exponent when its first digit comes after the sixth place. */
function scientificIfTiny(text: string): string {
  const [, sign, zeros, first, rest] = /^(-?)0\.(0{6,})(\d)(\d*)$/.exec(text) ?? [];
  return zeros ? `${sign}${first}${rest && `.${rest}`}E-${zeros.length + 1}` : text;
}

const KEYWORDS: Partial<Record<DataType["kind"], string>> = {
  date: "DATE",
  timestamp: "TIMESTAMP",
  timestampNtz: "TIMESTAMP_NTZ",
  calendarInterval: "INTERVAL",
};
