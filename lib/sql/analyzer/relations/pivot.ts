/** A pivot is a GROUP BY in which each aggregate is filtered once for each value. */
import { notSupported } from "@/lib/common/errors";
import { canCast } from "../../functions/cast/cast";
import { containsKind, BOOLEAN, INT } from "../../types/data-type";
import { valueToText } from "../../values/text";
import { siteOf, type Environment } from "../environment";
import { analysisError, quoteExpression, quoteType } from "../errors";
import { analyzeEach } from "../expressions/analyze";
import { applyFunction } from "../expressions/apply";
import { castModeOf, coerce } from "../expressions/casts";
import { caseOf } from "../expressions/conditionals";
import { structFrom } from "../expressions/fields";
import { constantOf, literal } from "../expressions/literals";
import { sortKey } from "../expressions/sort-keys";
import { Grouper } from "../grouper";
import { PlanBuilder } from "../lowering";
import { referTo, type Analyzed } from "../scope";
import { signatureOf } from "../signature";
import { addColumnsOf, mapChildren, referenceTo, type ColumnId, type Typed } from "../typed";
import type { Plan } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { readsUngroupedColumn } from "./grouping";
import { analyzeItems, itemOf, named, outputName, projectGroups, type Item } from "./projection";

const MAX_PIVOT_VALUES = 10_000;

export async function analyzePivot(node: RelationOf<"pivot">, input: Analyzed, env: Environment): Promise<Analyzed> {
  const site = siteOf(env, input.scope);
  const columns = await analyzeEach(node.columns, site);
  const column = columns.length === 1 ? columns[0] : structFrom(columns);
  const aggregates = await analyzeItems(node.aggregates, site);
  const used = new Set<ColumnId>();
  for (const value of [column, ...aggregates.map((item) => item.value)]) addColumnsOf(value, used);
  const keys = input.scope.columns.filter(({ id }) => !used.has(id)).map((key) => referTo(key));
  const results = pivotItems(column, await analyzeEach(node.values, site), aggregates, env);
  const items = [...keys.map((key) => itemOf(key, env)), ...results];
  const { plan, scope } = projectGroups(new Grouper(input, keys, undefined, env), input.scope, items, env);
  return { plan, scope: { columns: scope.columns } };
}

/** The distinct values of `column`, in order. */
export async function discoverValues(input: Analyzed, column: Typed, env: Environment): Promise<Typed[]> {
  const builder = new PlanBuilder(input.plan, env);
  const id = builder.columnOf(column);
  const distinct: Plan = { kind: "deduplicate", input: builder.plan, keys: [id] };
  const sorted: Plan = { kind: "sort", input: distinct, keys: [sortKey(referenceTo(id, column))] };
  const plan: Plan = { kind: "limit", input: sorted, count: MAX_PIVOT_VALUES + 1 };
  const rows = await env.evaluate.rows({ plan, columns: [id] }, [column.type]);
  if (rows.length > MAX_PIVOT_VALUES) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1324",
      undefined,
      `The pivot column ${column.label} has more than ${MAX_PIVOT_VALUES} distinct values, this could indicate an error.`,
    );
  }
  return rows.map(([value]) => literal(value, column.type));
}

export function pivotItems(column: Typed, values: Typed[], aggregates: Item[], env: Environment): Item[] {
  if (containsKind(column.type, "map")) {
    throw analysisError(
      "INCOMPARABLE_PIVOT_COLUMN",
      "42818",
      `Invalid pivot column ${quoteExpression(column)}. Pivot columns must be comparable.`,
    );
  }
  const loose = aggregates.find(({ value }) => readsUngroupedColumn(value));
  if (loose) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1006",
      undefined,
      `Aggregate expression required for pivot, but '${loose.value.label}' did not appear in any aggregate function.`,
    );
  }
  if (new Set(values.map(signatureOf)).size < values.length) throw notSupported("a pivot that lists a value twice");
  // Spark aggregates by value first when every result has a fixed size, so an absent value gives null, not 0.
  const isTwoPhase = aggregates.every(({ value }) => FIXED_SIZE.has(value.type.kind));
  return values.flatMap((value) => {
    const heading = headingOf(value, column, env);
    const wanted = coerce(value, column.type, env);
    // The second phase looks values up in a hash map, where NaN is never found.
    const isLost = isTwoPhase && Number.isNaN(constantOf(wanted, env));
    const matches = isLost ? literal(false, BOOLEAN) : applyFunction("<=>", [column, wanted], env);
    const isPresent = applyFunction(
      ">",
      [applyFunction("count", [literal(1, INT)], env, { filter: matches }), literal(0, INT)],
      env,
    );
    return aggregates.map(({ value: aggregate }) => {
      const filtered = onlyWhere(aggregate, matches, env);
      const result = isTwoPhase ? caseOf([{ when: isPresent, then: filtered }], undefined, env) : filtered;
      const suffix = aggregate.isAliased ? outputName(aggregate) : aggregate.label;
      return itemOf(named(result, aggregates.length > 1 ? `${heading}_${suffix}` : heading), env);
    });
  });
}

const FIXED_SIZE = new Set(["boolean", "byte", "short", "int", "long", "float", "double", "decimal"]);

function headingOf(value: Typed, column: Typed, env: Environment): string {
  const constant = constantOf(value, env);
  if (constant === undefined) {
    throw analysisError(
      "NON_LITERAL_PIVOT_VALUES",
      "42K08",
      `Literal expressions required for pivot values, found ${quoteExpression(value)}.`,
    );
  }
  if (!canCast(value.type, column.type, castModeOf(env))) {
    throw analysisError(
      "PIVOT_VALUE_DATA_TYPE_MISMATCH",
      "42K09",
      `Invalid pivot value '${value.label}': value data type ${quoteType(value.type)} does not match pivot column data type ${quoteType(column.type)}.`,
    );
  }
  // Spark finds no row for them.
  if (constant instanceof Uint8Array) throw notSupported("a pivot on binary values");
  if (value.isAliased) return outputName(value);
  return constant === null ? "null" : valueToText(constant, value.type, "cast");
}

function onlyWhere(node: Typed, condition: Typed, env: Environment): Typed {
  if (node.kind !== "aggregate") return mapChildren(node, (child) => onlyWhere(child, condition, env));
  const operands = node.hasFilter ? node.children.slice(0, -1) : node.children;
  const filter = node.hasFilter ? applyFunction("and", [condition, node.children[operands.length]], env) : condition;
  return { ...node, hasFilter: true, children: [...operands, filter] };
}
