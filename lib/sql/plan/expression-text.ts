/** An expression before analysis, as the `repr` of a Python Column shows it. */
import { sqlTypeName } from "../types/text";
import { valueToText } from "../values/text";
import { fromWire } from "../values/wire";
import type { Expression } from "./expression";

const listed = (expressions: Expression[]): string => expressions.map(expressionText).join(", ");

export function expressionText(node: Expression): string {
  switch (node.kind) {
    case "literal": {
      if (node.value === null) return "NULL";
      const text = valueToText(fromWire(node.value, node.type), node.type, "cast");
      return node.type.kind === "string" ? `'${text}'` : text;
    }
    case "column":
      return node.parts.join(".");
    case "columnText":
    case "sqlExpression":
      return node.text;
    case "star":
      return "*";
    case "call":
      return `${node.name}(${listed(node.args)})`;
    case "pythonUdf":
      return `${node.udf.name}(${listed(node.args)})`;
    case "alias":
      return `${expressionText(node.child)} AS ${node.names.length > 1 ? `(${node.names.join(", ")})` : node.names[0]}`;
    case "cast": {
      const type = typeof node.type === "string" ? node.type.toUpperCase() : sqlTypeName(node.type);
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
