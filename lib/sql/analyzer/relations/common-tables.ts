/** WITH and WITH RECURSIVE. */
import { notSupported, sparkError } from "@/lib/common/errors";
import type { CommonTable } from "../../plan/relation";
import { asNullable, sameType } from "../../types/data-type";
import { newColumns, type Environment } from "../environment";
import { analysisError, quoteName, quoteType } from "../errors";
import { outputOf, type Analyzed } from "../scope";
import { nodesOf, type Plan } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { withNames } from "./columns";
import { combineRows } from "./set-operations";

const DEFAULT_RECURSION_LEVELS = 100;

export async function analyzeWith(node: RelationOf<"with">, outside: Environment): Promise<Analyzed> {
  const names = node.tables.map(({ name }) => name.toLowerCase());
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated) {
    throw analysisError(
      "DUPLICATED_CTE_NAMES",
      "42602",
      `CTE definition can't have duplicate names: ${quoteName(repeated)}.`,
    );
  }
  let env = outside;
  for (const definition of node.tables) {
    const volatileCalls = env.tally.volatileCalls;
    const analyzed = node.isRecursive ? await analyzeRecursive(definition, env) : await analyzePlain(definition, env);
    const isVolatile = env.tally.volatileCalls > volatileCalls;
    const table = outputOf(analyzed);
    env = defining(definition.name, env, () => {
      const columns = newColumns(analyzed.scope.columns, outside, [definition.name]);
      return { plan: { kind: "commonTable", table, isVolatile, output: columns }, scope: { columns } };
    });
  }
  return analyzeRelation(node.body, env);
}

function defining(name: string, env: Environment, use: () => Analyzed): Environment {
  return { ...env, commonTables: new Map(env.commonTables).set(name.toLowerCase(), use) };
}

async function analyzePlain({ query, columns }: CommonTable, env: Environment): Promise<Analyzed> {
  const { plan, scope } = await analyzeRelation(query, env);
  return { plan, scope: withNames(scope, columns) };
}

async function analyzeRecursive(definition: CommonTable, env: Environment): Promise<Analyzed> {
  const { name, query } = definition;
  const outerReads = env.outer?.used.length;
  const withoutSelf = defining(name, env, () => {
    throw invalidRecursion("PLACE", "A recursive reference must stand in the second branch of the query's UNION ALL.");
  });
  if (query.kind !== "setOperation" || query.operator !== "union") return analyzePlain(definition, withoutSelf);

  const anchor = await analyzePlain({ ...definition, query: query.left }, withoutSelf);
  const fields = anchor.scope.columns.map((column) => ({ ...column, type: asNullable(column.type), nullable: true }));
  const output = newColumns(fields, env);
  let uses = 0;
  const step = await analyzeRelation(
    query.right,
    defining(name, env, () => {
      if (++uses > 1)
        throw invalidRecursion("NUMBER", "Multiple self-references to one recursive CTE are not allowed.");
      const columns = newColumns(fields, env, [name]);
      return { plan: { kind: "previousLevel", key: output[0].id, output: columns }, scope: { columns } };
    }),
  );
  if (uses === 0) return combineRows(query, anchor, step, env);
  if (
    nodesOf(step.plan)
      .flatMap(barredInputs)
      .some((input) => nodesOf(input).some((node) => node.kind === "previousLevel" && node.key === output[0].id))
  ) {
    throw invalidRecursion(
      "PLACE",
      "A recursive reference cannot stand under an aggregate, or on the optional side of a join.",
    );
  }
  if (!query.all) {
    throw analysisError(
      "UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE",
      "42836",
      "The UNION operator is not yet supported within recursive common table expressions. Please use UNION ALL instead.",
    );
  }
  if (env.outer?.used.length !== outerReads) throw notSupported("WITH RECURSIVE that reads a column of an outer query");
  const { plan, scope } = combineRows(query, anchor, step, env);
  const widened = scope.columns.findIndex(({ type }, i) => !sameType(type, fields[i].type));
  if (widened >= 0) {
    throw sparkError(
      "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
      `Failed to merge incompatible data types ${quoteType(fields[widened].type)} and ${quoteType(scope.columns[widened].type)}. Please check the data types of the columns being merged and ensure that they are compatible.`,
      { exception: "SparkException", sqlState: "42825" },
    );
  }
  if (plan.kind !== "setOperation") throw new Error("UNION ALL gave another kind of plan.");
  const maxLevels =
    definition.maxLevels ??
    Number(env.context.session.settings["spark.sql.cteRecursionLevelLimit"] ?? DEFAULT_RECURSION_LEVELS);
  return {
    plan: { kind: "recursion", anchor: outputOf(anchor), step: plan.inputs[plan.inputs.length - 1], output, maxLevels },
    scope: { columns: output.map((column, i) => ({ ...column, nullable: scope.columns[i].nullable })) },
  };
}

/** The inputs of a step that may not read the level before. */
function barredInputs(plan: Plan): Plan[] {
  if (plan.kind === "aggregate") return [plan.input];
  if (plan.kind !== "join" || plan.type === "inner" || plan.type === "cross") return [];
  return plan.type === "full" ? [plan.left, plan.right] : [plan.type === "right" ? plan.left : plan.right];
}

function invalidRecursion(subclass: string, reason: string): Error {
  return analysisError(
    `INVALID_RECURSIVE_REFERENCE.${subclass}`,
    "42836",
    `Invalid recursive reference found inside WITH RECURSIVE clause. ${reason}`,
  );
}
