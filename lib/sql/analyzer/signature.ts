import { simpleString } from "../types/text";
import { operandsOf, type Typed } from "./typed";

const signatures = new WeakMap<Typed, string>();

/** Text that is equal for two expressions exactly when they compute the same thing. */
export function signatureOf(node: Typed): string {
  let signature = signatures.get(node);
  if (signature === undefined) {
    signature = node.kind === "lateralAlias" ? signatureOf(node.children[0]) : canonicalText(node);
    signatures.set(node, signature);
  }
  return signature;
}

const ASSOCIATIVE = new Set(["+", "*", "and", "or", "&", "|", "^", "greatest", "least"]);
const MIRRORED = new Map(Object.entries({ ">": "<", ">=": "<=" }));
const COALESCING = new Set(["coalesce", "nvl", "ifnull"]);

/** The same for the spellings that Spark takes for one expression, such as `a > b` and `b < a`. */
function canonicalText(node: Typed): string {
  const operands = node.children.map(signatureOf);
  if (node.kind !== "call") return `${node.kind}:${detailOf(node)}(${operands.join()})`;
  const callText = (name: string, args: string[]): string => `call:${name}(${args.join()})`;
  const name = node.function;
  const mirrored = MIRRORED.get(name);
  if (mirrored) return callText(mirrored, operands.reverse());
  if (ASSOCIATIVE.has(name)) return callText(name, operandsOf(node, name).map(signatureOf).sort());
  if (name === "=" || name === "<=>") return callText(name, operands.sort());
  if (name === "!=") return callText("not", [callText("=", operands.sort())]);
  if (name === "in") return callText(name, [operands[0], ...operands.slice(1).sort()]);
  return callText(COALESCING.has(name) ? "coalesce" : name, operands);
}

const asText = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    typeof part === "bigint" || typeof part === "number" ? `${part}` : part,
  );

function detailOf(node: Typed): string | number {
  switch (node.kind) {
    case "literal":
      return simpleString(node.type) + asText(node.value);
    case "reference":
      return node.id;
    case "parameter":
      return node.place;
    case "cast":
      return node.mode + simpleString(node.type);
    case "field":
      return node.index;
    case "aggregate":
    case "windowFunction":
    case "generator": {
      // WITHIN GROUP's directions live inside the resolution, and show only in its label.
      const isOpaque = node.children.length > node.argumentCount;
      const flags = [node.distinct, node.ignoreNulls, node.hasFilter].map((flag) => Number(flag ?? false)).join("");
      return node.function + flags + (isOpaque ? asText(node.resolution.label) : "");
    }
    case "window":
      return asText([node.directions, node.frame]);
    case "fileProperty":
      return node.field;
    case "grouping":
      return Number(node.isId);
    case "timeWindows":
      return asText([node.duration, node.slide, node.offset]);
    case "subquery":
      return node.form + JSON.stringify(node.query, (key, part: unknown) => (key === "position" ? undefined : part));
    case "pythonUdf":
      return node.udf.callback;
    default:
      return "";
  }
}
