import { simpleString } from "../types/text";
import type { Typed } from "./typed";

const signatures = new WeakMap<Typed, string>();

/** Text that is equal for two expressions exactly when they compute the same thing. */
export function signatureOf(node: Typed): string {
  let signature = signatures.get(node);
  if (signature === undefined) {
    signature =
      node.kind === "lateralAlias"
        ? signatureOf(node.children[0])
        : `${node.kind}:${detailOf(node)}(${operandsOf(node).join()})`;
    signatures.set(node, signature);
  }
  return signature;
}

const COMMUTATIVE = new Set(["+", "*", "=", "<=>", "and", "or", "&", "|", "^"]);

function operandsOf(node: Typed): string[] {
  const operands = node.children.map(signatureOf);
  return node.kind === "call" && COMMUTATIVE.has(node.function) ? operands.sort() : operands;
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
    case "call":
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
