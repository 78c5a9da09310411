import { containsKind } from "../types/data-type";
import { rejectGenerator, rejectOuterColumns, requireRowValue } from "./checks";
import type { Environment } from "./environment";
import { analysisError, quoteExpression, quoteName, quoteType, unsupportedFeature } from "./errors";
import { groupingOutsideSets, PlanBuilder } from "./lowering";
import { allColumnsOf, idsOf, type Analyzed } from "./scope";
import { mergedSession } from "./sessions";
import { signatureOf } from "./signature";
import {
  findKind,
  isVolatile,
  mapChildren,
  referenceTo,
  standingFor,
  type ColumnId,
  type Typed,
  type TypedOf,
} from "./typed";
import type { AggregatePlan } from "./typed-plan";

const labels = (values: Typed[]): string => values.map(({ label }) => label).join(",");

/**
 * One GROUP BY. It turns expressions over the input rows into expressions over the groups, adding
 * each aggregate to its plan as it meets it: HAVING and ORDER BY may ask for more than SELECT did.
 */
export class Grouper {
  readonly plan: AggregatePlan;
  private readonly input: PlanBuilder;
  private readonly inputIds: Set<ColumnId>;
  private readonly keys = new Map<string, ColumnId>();
  private readonly results = new Map<string, ColumnId>();

  constructor(
    input: Analyzed,
    private readonly keyValues: Typed[],
    sets: Typed[][] | undefined,
    private readonly env: Environment,
  ) {
    this.input = new PlanBuilder(input.plan, env);
    this.inputIds = new Set(idsOf(allColumnsOf(input.scope)));
    keyValues.forEach(requireGroupable);
    const rowKeys = keyValues.filter((key) => !findKind(key, "window", "generator"));
    const keys = [...new Set(rowKeys.map((key) => this.addKey(key)))];
    if (sets) this.requireRowKeys();
    const keySets = sets?.map((set) => [...new Set(set.map((key) => this.addKey(key)))]);
    this.plan = {
      kind: "aggregate",
      input: this.input.plan,
      keys,
      keyLabels: keyValues.map(({ label }) => label),
      sets: keySets,
      results: [],
    };
  }

  isInput(id: ColumnId): boolean {
    return this.inputIds.has(id);
  }

  /** Spark first checks the select list, in which such a key counts as not grouped. */
  requireRowKeys(): void {
    this.keyValues.forEach(requireRowValue);
  }

  notAKey({ children }: Typed): Error {
    const text = `Column of grouping (${labels(children)}) can't be found in grouping columns ${labels(this.keyValues)}.`;
    return analysisError("GROUPING_COLUMN_MISMATCH", "42803", text);
  }

  isKey(id: ColumnId): boolean {
    return this.plan.keys.includes(id);
  }

  /** `onLooseColumn` makes the error for a column that is neither grouped nor aggregated. */
  rewrite(node: Typed, onLooseColumn = (column: Typed): Error => this.missingAggregation(column)): Typed {
    const key = this.keys.get(signatureOf(node));
    if (key !== undefined) {
      if (node.kind === "reference" && node.id === key) return node;
      return standingFor(node, referenceTo(key, { ...node, nullable: node.nullable || this.plan.sets !== undefined }));
    }
    if (node.kind === "aggregate") return this.addResult(node, () => this.lowerAggregate(node));
    if (node.kind === "grouping") return this.addResult(node, () => this.lowerGrouping(node));
    if (node.kind === "lateralAlias") return standingFor(node, this.rewrite(node.children[0], onLooseColumn));
    if (node.kind === "reference" && this.inputIds.has(node.id)) throw onLooseColumn(node);
    const whole: Typed = node.kind === "field" ? { ...node, column: undefined } : node;
    return mapChildren(whole, (child) => this.rewrite(child, onLooseColumn));
  }

  private addKey(key: Typed): ColumnId {
    const signature = signatureOf(key);
    let id = this.keys.get(signature);
    if (id === undefined) {
      const value = withoutLateralAliases(key);
      id = this.input.columnOf(value.kind === "sessionWindow" ? this.sessionOf(value) : value);
      this.keys.set(signature, id);
    }
    return id;
  }

  private sessionOf(period: Typed): Typed {
    const others = this.keyValues.map(withoutLateralAliases).filter((key) => !findKind(key, "sessionWindow"));
    return mergedSession(period, others, this.input, this.env);
  }

  private addResult(node: Typed, lower: () => TypedOf<"aggregate" | "grouping">): Typed {
    const signature = signatureOf(node);
    let id = this.results.get(signature);
    if (id === undefined) {
      id = this.env.newId();
      this.results.set(signature, id);
      this.plan.results.push({ id, value: lower() });
      this.plan.input = this.input.plan;
    }
    return standingFor(node, referenceTo(id, node));
  }

  private lowerAggregate(node: TypedOf<"aggregate">): TypedOf<"aggregate"> {
    node.children.forEach((child) => requireAggregatable(child, node));
    return mapChildren(node, (child) => this.input.lower(child));
  }

  private lowerGrouping(node: TypedOf<"grouping">): TypedOf<"grouping"> {
    if (!this.plan.sets) throw groupingOutsideSets();
    const asked = node.children.map((child) => this.keys.get(signatureOf(child)));
    if (node.isId && asked.length > 0 && asked.join() !== this.plan.keys.join()) {
      throw analysisError(
        "GROUPING_ID_COLUMN_MISMATCH",
        "42803",
        `Columns of grouping_id (${labels(node.children)}) does not match grouping columns (${labels(this.keyValues)}).`,
      );
    }
    const ids = node.isId ? this.plan.keys : asked.filter((id) => id !== undefined);
    if (!node.isId && ids.length === 0) throw this.notAKey(node);
    return { ...node, children: ids.map((id) => referenceTo(id, node)) };
  }

  private missingAggregation(column: Typed): Error {
    if (this.keyValues.length === 0) {
      return analysisError(
        "MISSING_GROUP_BY",
        "42803",
        "The query does not include a GROUP BY clause. Add GROUP BY or turn it into the window functions using OVER clauses.",
      );
    }
    return analysisError(
      "MISSING_AGGREGATION",
      "42803",
      `The non-aggregating expression ${quoteExpression(column)} is based on columns which are not participating in the GROUP BY clause.\nAdd the columns or the expression to the GROUP BY, aggregate the expression, or use "any_value(${column.label})" if you do not care which of the values within a group is returned.`,
    );
  }
}

export function withoutLateralAliases(node: Typed): Typed {
  return node.kind === "lateralAlias"
    ? standingFor(node, withoutLateralAliases(node.children[0]))
    : mapChildren(node, withoutLateralAliases);
}

function requireGroupable(key: Typed): void {
  if (findKind(key, "aggregate")) {
    throw analysisError(
      "GROUP_BY_AGGREGATE",
      "42903",
      `Aggregate functions are not allowed in GROUP BY, but found ${key.label}.`,
    );
  }
  rejectOuterColumns(key);
  if (containsKind(key.type, "variant")) {
    throw analysisError(
      "GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE",
      "42822",
      `The expression ${quoteExpression(key)} cannot be used as a grouping expression because its data type ${quoteType(key.type)} is not an orderable data type.`,
    );
  }
}

function requireAggregatable(argument: Typed, aggregate: Typed): void {
  rejectGenerator(argument);
  const alias = findKind(argument, "lateralAlias");
  if (alias) {
    throw unsupportedFeature(
      "LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC",
      `Referencing a lateral column alias ${quoteName(alias.name ?? alias.label)} in the aggregate function ${quoteExpression(aggregate)}.`,
    );
  }
  if (findKind(argument, "aggregate")) {
    throw analysisError(
      "NESTED_AGGREGATE_FUNCTION",
      "42607",
      "It is not allowed to use an aggregate function in the argument of another aggregate function. Please use the inner aggregate function in a sub-query.",
    );
  }
  if (findKind(argument, "window")) {
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1031",
      undefined,
      "It is not allowed to use a window function inside an aggregate function. Please use the inner window function in a sub-query.",
    );
  }
  if (isVolatile(argument)) {
    throw analysisError(
      "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
      "42845",
      `Non-deterministic expression ${quoteExpression(aggregate)} should not appear in the arguments of an aggregate function.`,
    );
  }
}
