/** A result's values as the grid shows them: timestamps in ISO form, and nested values as JSON. */
import { isNested, isNumeric, type DataType } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import type { WireValue } from "@/lib/sql/values/value";
import { fromWire } from "@/lib/sql/values/wire";

export function displayText(value: WireValue, type: DataType): string {
  if (value === null) return "null";
  if (isNested(type)) return jsonText(value, type);
  if (type.kind === "string" || type.kind === "decimal" || type.kind === "binary") return String(value);
  const text = valueToText(fromWire(value, type), type, "cast");
  if (type.kind !== "timestamp" && type.kind !== "timestampNtz") return text;
  const [time, fraction = ""] = text.replace(" ", "T").split(".");
  return `${time}.${fraction.padEnd(3, "0")}${type.kind === "timestamp" ? "+00:00" : ""}`;
}

function jsonText(value: WireValue, type: DataType): string {
  if (value === null) return "null";
  const children = value as WireValue[];
  const member = (name: string, child: WireValue, childType: DataType): string =>
    `${JSON.stringify(name)}:${jsonText(child, childType)}`;
  switch (type.kind) {
    case "array":
      return `[${children.map((element) => jsonText(element, type.element)).join(",")}]`;
    case "struct":
      return `{${type.fields.map((field, i) => member(field.name, children[i], field.type)).join(",")}}`;
    case "map": {
      const entries = children as WireValue[][];
      return `{${entries.map(([key, item]) => member(displayText(key, type.key), item, type.value)).join(",")}}`;
    }
    default: {
      const text = displayText(value, type);
      const isBare = type.kind === "boolean" || type.kind === "variant" || (isNumeric(type) && /\d/.test(text));
      return isBare ? text : JSON.stringify(text);
    }
  }
}

/** `text` laid out over lines when it is a JSON object or array. Its tokens are kept, so long numbers stay exact. */
export function indentJson(text: string): string | undefined {
  if (!/^\s*[[{]/.test(text) || !isJson(text)) return undefined;
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(depth)}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|[[{]\s*[\]}]|[[\]{},:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
