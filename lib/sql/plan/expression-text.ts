/** An expression before analysis, as the `repr` of a Python Column shows it. */
import { resolveTypeSpec } from "../parser/parse";
import { sqlTypeName } from "../types/text";
import { valueToText } from "../values/text";
import { fromWire } from "../values/wire";
import type { Expression, FrameBound, WindowSpec } from "./expression";

const listed = (expressions: Expression[]): string => expressions.map(expressionText).join(", ");

const SPELLINGS = new Map(Object.entries({ not: "!", isnull: "isNull", isnan: "isNaN" }));
const BOUNDS = {
  unboundedPreceding: "UNBOUNDED PRECEDING",
  currentRow: "CURRENT ROW",
  unboundedFollowing: "UNBOUNDED FOLLOWING",
};

function windowText({ partitionBy, orderBy, frame }: WindowSpec): string {
  const order = orderBy.map((child): Expression =>
    child.kind === "sortOrder" ? child : { kind: "sortOrder", child, descending: false },
  );
  const boundText = (bound: FrameBound): string => {
    if (!("offset" in bound)) return BOUNDS[bound.kind];
    const offset = expressionText(bound.offset);
    // The offsets of a range are always longs.
    return frame?.unit === "range" ? offset.replace(/L?$/, "L") : offset;
  };
  const clauses = [
    partitionBy.length > 0 && `PARTITION BY ${listed(partitionBy)}`,
    order.length > 0 && `ORDER BY ${listed(order)}`,
    frame && `${frame.unit.toUpperCase()} BETWEEN ${boundText(frame.start)} AND ${boundText(frame.end)}`,
  ];
  return clauses.filter(Boolean).join(" ");
}

export function expressionText(node: Expression): string {
  switch (node.kind) {
    case "literal": {
      if (node.value === null) return "NULL";
      const text = valueToText(fromWire(node.value, node.type), node.type, "cast");
      if (node.type.kind === "string") return `'${text.replace(/['\\]/g, "\\$&")}'`;
      return node.type.kind === "long" ? `${text}L` : text;
    }
    case "column":
      return node.parts.join(".");
    case "columnText":
    case "sqlExpression":
      return node.text;
    case "star":
      return "*";
    case "call":
      if (node.name === "!=") return `!(=(${listed(node.args)}))`;
      return `${SPELLINGS.get(node.name) ?? node.name}(${listed(node.args)})`;
    case "window":
      return `${expressionText(node.child)} OVER (${windowText(node.spec)})`;
    case "updateField":
      return node.value
        ? `update_field(${expressionText(node.child)}, ${node.path}, ${expressionText(node.value)})`
        : `drop_field(${expressionText(node.child)}, ${node.path})`;
    case "pythonUdf":
      return `${node.udf.name}(${listed(node.args)})`;
    case "alias":
      return `${expressionText(node.child)} AS ${node.names.length > 1 ? `(${node.names.join(", ")})` : node.names[0]}`;
    case "cast": {
      const type = sqlTypeName(resolveTypeSpec(node.type));
      return `${node.isTry ? "TRY_CAST" : "CAST"}(${expressionText(node.child)} AS ${type})`;
    }
    case "case": {
      const branches = node.branches.map(
        ({ when, then }) => ` WHEN ${expressionText(when)} THEN ${expressionText(then)}`,
      );
      return `CASE${branches.join("")}${node.otherwise ? ` ELSE ${expressionText(node.otherwise)}` : ""} END`;
    }
    case "extract":
      return `${expressionText(node.child)}[${expressionText(node.key)}]`;
    case "sortOrder": {
      const nulls = node.nulls ?? (node.descending ? "last" : "first");
      return `${expressionText(node.child)} ${node.descending ? "DESC" : "ASC"} NULLS ${nulls.toUpperCase()}`;
    }
    default:
      return "child" in node ? `${node.kind}(${expressionText(node.child)})` : node.kind;
  }
}
