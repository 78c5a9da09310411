/** Gives an expression its type, by the rule for its kind. */
import { sparkError } from "@/lib/common/errors";
import { parseExpression } from "../../parser/parse";
import type { Expression } from "../../plan/expression";
import { quoteIfNeeded } from "../../types/text";
import { fromWire } from "../../values/wire";
import { rejectNestedGenerator } from "../checks";
import { parseColumnName } from "../column-name";
import type { Site } from "../environment";
import { analysisError, placed } from "../errors";
import type { Typed } from "../typed";
import { analyzeCall } from "./calls";
import { analyzeCast } from "./casts";
import { analyzeColumn } from "./columns";
import { analyzeCase } from "./conditionals";
import { analyzeExtract, analyzeJsonPath, analyzeUpdateField } from "./fields";
import { literal } from "./literals";
import { analyzeLoneStar } from "./stars";
import { analyzeInSubquery, analyzeSubquery } from "./subqueries";
import { analyzePythonUdf } from "./user-functions";
import { analyzeWindow } from "./windows";

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { kind: Kind };

type Handler<Node> = (node: Node, site: Site) => Typed | Promise<Typed>;

const HANDLERS: { [Kind in Expression["kind"]]: Handler<ExpressionOf<Kind>> } = {
  literal: ({ value, type }) => literal(fromWire(value, type), type),
  column: analyzeColumn,
  columnText: (node, site) => analyzeExpression(parsed(node), site),
  sqlExpression: (node, site) => analyzeExpression(parsed(node), site),
  columnPattern: analyzeLoneStar,
  star: analyzeLoneStar,
  call: analyzeCall,
  cast: analyzeCast,
  alias: analyzeAlias,
  case: analyzeCase,
  extract: analyzeExtract,
  jsonPath: analyzeJsonPath,
  updateField: analyzeUpdateField,
  window: analyzeWindow,
  lambda: rejectLambda,
  scalarSubquery: analyzeSubquery,
  exists: analyzeSubquery,
  inSubquery: analyzeInSubquery,
  pythonUdf: analyzePythonUdf,
  sortOrder: rejectSortOrder,
};

export async function analyzeExpression(node: Expression, site: Site): Promise<Typed> {
  try {
    // Yielding first keeps a long chain of operators off the call stack.
    await undefined;
    return await (HANDLERS[node.kind] as Handler<Expression>)(node, site);
  } catch (error) {
    throw placed(error, node.position);
  }
}

/** An expression inside another. */
export async function analyzeOperand(node: Expression, site: Site): Promise<Typed> {
  const value = await analyzeExpression(node, site);
  rejectNestedGenerator(value);
  return value;
}

export async function analyzeEach(nodes: Expression[], site: Site): Promise<Typed[]> {
  const values: Typed[] = [];
  for (const node of nodes) values.push(await analyzeOperand(node, site));
  return values;
}

/** The expression that a piece of text from Python stands for. Any other is returned as it is. */
export function parsed(node: Expression): Expression {
  if (node.kind === "sqlExpression") return parseExpression(node.text);
  if (node.kind !== "columnText") return node;
  const { text, origin } = node;
  if (text === "*") return { kind: "star", origin };
  if (text.endsWith(".*")) return { kind: "star", qualifier: parseColumnName(text.slice(0, -2)), origin };
  return { kind: "column", parts: parseColumnName(text), origin };
}

export function aliased(value: Typed, name: string): Typed {
  return { ...value, name, isAliased: true, label: `${value.label} AS ${quoteIfNeeded(name)}` };
}

async function analyzeAlias(node: ExpressionOf<"alias">, site: Site): Promise<Typed> {
  const child = await analyzeExpression(node.child, site);
  if (node.names.length > 1 && child.kind !== "generator") {
    throw analysisError(
      "MULTI_ALIAS_WITHOUT_GENERATOR",
      "42K0E",
      `Multi part aliasing (${node.names.join(", ")}) is not supported with "${child.label}" as it is not a generator function.`,
    );
  }
  return { ...aliased(child, node.names[0]), metadata: node.metadata ?? child.metadata };
}

function rejectLambda(): never {
  throw analysisError(
    "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
    "42K0D",
    "Invalid lambda function call. A lambda function should only be used in a higher order function.",
  );
}

/** Spark has no check for this, and fails internally. */
function rejectSortOrder(): never {
  const text = "A sort order such as asc() or desc() can only be used in orderBy, sort or a window.";
  throw sparkError("UNSUPPORTED_EXPR_FOR_OPERATOR", text, { exception: "SparkException", sqlState: "42K0E" });
}
