/** `groupBy`, `rollup`, `cube` and `groupingSets` of DataFrames. */
import { asScalaArgument } from "../../jvm/map-order";
import { call, col, star } from "../../plan/build";
import type { Expression } from "../../plan/expression";
import type { Grouping, Pivot } from "../../plan/relation";
import { hasJvm, lookUp } from "../../session";
import { isNumeric } from "../../types/data-type";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteExpression } from "../errors";
import { aliased, analyzeEach, analyzeExpression, parsed } from "../expressions/analyze";
import { applyFunction } from "../expressions/apply";
import { namedColumn } from "../expressions/columns";
import { isStar, misplacedStar } from "../expressions/stars";
import { Grouper } from "../grouper";
import { fullNameOf, referTo, type Analyzed, type Attribute, type Scope } from "../scope";
import type { Typed } from "../typed";
import { readsStream } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { analyzeGroups, groupingInput, isOrdinal, itemAt, ordinalOf, starBesideOrdinal } from "./grouping";
import { discoverValues, pivotItems } from "./pivot";
import {
  analyzeItems,
  hasAggregate,
  itemOf,
  markingGeneratedName,
  outputName,
  projectGroups,
  type Item,
} from "./projection";

interface Aggregation {
  grouping: Grouping;
  pivot?: Pivot;
}

export async function analyzeAggregate(
  node: RelationOf<"aggregate">,
  rows: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  if (node.pivot && node.items.some(countsStar)) throw misplacedStar();
  if (node.grouping.kind !== "all" && node.grouping.keys.some(isOrdinal) && !node.isPipe && node.items.some(countsStar))
    throw starBesideOrdinal();
  const grouping = node.isPipe ? withInputOrdinals(node.grouping, rows.scope) : node.grouping;
  const input = await groupingInput(rows, grouping, env);
  const analyzed = await analyzeItems(node.items, siteOf(env, input.scope));
  const items = analyzed
    .map(markingGeneratedName)
    .map((item, i) => ({ ...item, value: asNamed(item.value, node.items[i], env) }));
  const plain = node.isPipe && items.find((item) => !hasAggregate([item]));
  if (plain) {
    const text = `Non-grouping expression ${quoteExpression(plain.value)} is provided as an argument to the |> AGGREGATE pipe operator but does not contain any aggregate function.`;
    throw analysisError("PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION", "0A000", text);
  }
  return aggregate({ ...node, grouping }, input, items, env);
}

function withInputOrdinals(grouping: Grouping, { columns }: Scope): Grouping {
  if (grouping.kind === "all") return grouping;
  const keys = grouping.keys.map((key) => {
    const column: Attribute | undefined = columns[(ordinalOf(key) ?? 0) - 1];
    return column ? col(...fullNameOf(column)) : key;
  });
  return { ...grouping, keys };
}

const ZONED_PARTNERS = ["string", "date", "timestampNtz"];

/** Around a GROUP BY, classic Spark names a cast of `df.x` by its text, unless the cast needs a time zone. */
function asNamed(value: Typed, node: Expression | undefined, env: Environment): Typed {
  return hasJvm(env.context.session) && node && isResolvedCast(node, value) ? { ...value, castName: undefined } : value;
}

function isResolvedCast(node: Expression, value: Typed): boolean {
  if (node.kind !== "cast" || value.kind !== "cast") return false;
  const kinds = [value.type.kind, value.children[0].type.kind];
  if (kinds.includes("timestamp") && kinds.some((kind) => ZONED_PARTNERS.includes(kind))) return false;
  return "origin" in node.child && node.child.origin !== undefined;
}

function countsStar(node: Expression): boolean {
  return node.kind === "alias" ? countsStar(node.child) : node.kind === "call" && node.args.map(parsed).some(isStar);
}

const SHORTHANDS = { mean: "avg", average: "avg", std: "stddev", size: "count" };

export function analyzeDictAggregate(
  node: RelationOf<"dictAggregate">,
  rows: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const entries = hasJvm(env.context.session) ? asScalaArgument(node.entries) : node.entries;
  const items = entries.map(([text, written]) => {
    const name = written.toLowerCase();
    const column: Expression = text === "*" ? star() : { kind: "columnText", text, origin: node.input.id };
    return call(lookUp(SHORTHANDS, name) ?? name, column);
  });
  return analyzeAggregate({ ...node, kind: "aggregate", items }, rows, env);
}

export async function analyzeNumericAggregate(
  node: RelationOf<"numericAggregate">,
  rows: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const input = await groupingInput(rows, node.grouping, env);
  const columns =
    node.columns.length > 0
      ? node.columns.map((name) => namedColumn(input.scope, name, env))
      : input.scope.columns.filter(({ type }) => isNumeric(type)).map((column) => referTo(column));
  const items = columns.map((column) => {
    if (!isNumeric(column.type)) {
      throw analysisError(
        "_LEGACY_ERROR_TEMP_1323",
        undefined,
        `"${column.label}" is not a numeric column. Aggregation function can only be applied on a numeric column.`,
      );
    }
    const argument = column.kind === "reference" ? column : aliased(column, outputName(column));
    return markingGeneratedName(itemOf(applyFunction(node.name, [argument], env), env));
  });
  return aggregate(node, input, items, env);
}

async function aggregate(
  { grouping, pivot }: Aggregation,
  input: Analyzed,
  items: Item[],
  env: Environment,
): Promise<Analyzed> {
  const site = siteOf(env, input.scope);
  const { keys, sets } = await analyzeGroups(grouping, site);
  const written = grouping.kind === "all" ? [] : grouping.keys.map(parsed);
  if (written.some(isStar)) throw misplacedStar();
  const keyItems = keys.map((key) => markingGeneratedName(itemOf(key, env)));
  const all = [...keyItems.map((item, i) => ({ ...item, value: asNamed(item.value, written[i], env) })), ...items];
  // Spark reads an integer literal as a position even here.
  for (const key of written) if (isOrdinal(key)) itemAt(all, key);
  if (pivot && !pivot.values && readsStream(input.plan)) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_3063",
      undefined,
      "pivot is not supported on a streaming DataFrames/Datasets",
    );
  }
  let results = items;
  if (pivot) {
    const column = await analyzeExpression(pivot.column, site);
    const values = pivot.values
      ? await analyzeEach(pivot.values, siteOf(env))
      : await discoverValues(input, column, env);
    results = pivotItems(column, values, items, env);
  }
  const grouper = new Grouper(input, keys, sets, env);
  return projectGroups(grouper, input.scope, [...all.slice(0, keys.length), ...results], env);
}
