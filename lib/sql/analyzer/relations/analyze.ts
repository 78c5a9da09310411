/** Resolves a relation into a typed plan and its names, by the rule for its kind. */
import type { Relation } from "../../plan/relation";
import { seedsFrom } from "../../seeds";
import { outerReadGuard } from "../checks";
import type { Environment } from "../environment";
import { placed } from "../errors";
import { recordFrame } from "../expressions/origins";
import { idsOf, type Analyzed } from "../scope";
import { analyzeAggregate, analyzeDictAggregate, analyzeNumericAggregate } from "./aggregation";
import {
  analyzeAlias,
  analyzeCheckpoint,
  analyzeDrop,
  analyzeRenameColumns,
  analyzeToDF,
  analyzeWithColumns,
} from "./columns";
import { analyzeWith } from "./common-tables";
import { analyzeJoin } from "./joins";
import { analyzeLocal, analyzeRead, analyzeStaged, analyzeTable, analyzeValues } from "./leaves";
import { analyzeDropNulls, analyzeFillNulls, analyzeReplace } from "./nulls";
import { analyzeObserve } from "./observe";
import { analyzeHint, analyzePassThrough, analyzeRepartition } from "./partitioning";
import { analyzePivot } from "./pivot";
import { analyzeLateralView, analyzeProject } from "./projection";
import { analyzeDistinct, analyzeFilter, analyzeLimit, analyzeSort } from "./rows";
import { analyzeSample, analyzeSampleBy } from "./sample";
import { analyzeSelect } from "./select";
import { analyzeSetOperation } from "./set-operations";
import { analyzeCrosstab, analyzeDescribe, analyzeSummary, analyzeTranspose } from "./statistics";
import { analyzeTableFunction } from "./table-functions";
import { analyzeToSchema } from "./to-schema";
import { analyzeUnpivot } from "./unpivot";

export type RelationOf<Kind extends Relation["kind"]> = Relation & { kind: Kind };

/** A relation that has an `input` is handed it analyzed. */
type Handler<Node> = Node extends { input: Relation }
  ? (node: Node, input: Analyzed, env: Environment) => Analyzed | Promise<Analyzed>
  : (node: Node, env: Environment) => Analyzed | Promise<Analyzed>;

const HANDLERS: { [Kind in Relation["kind"]]: Handler<RelationOf<Kind>> } = {
  table: analyzeTable,
  read: analyzeRead,
  tableFunction: analyzeTableFunction,
  staged: analyzeStaged,
  local: analyzeLocal,
  values: analyzeValues,
  select: analyzeSelect,
  with: analyzeWith,
  join: analyzeJoin,
  setOperation: analyzeSetOperation,
  alias: analyzeAlias,
  project: analyzeProject,
  filter: analyzeFilter,
  aggregate: analyzeAggregate,
  numericAggregate: analyzeNumericAggregate,
  dictAggregate: analyzeDictAggregate,
  sort: analyzeSort,
  limit: analyzeLimit,
  offset: analyzeLimit,
  tail: analyzeLimit,
  distinct: analyzeDistinct,
  withColumns: analyzeWithColumns,
  renameColumns: analyzeRenameColumns,
  drop: analyzeDrop,
  toDF: analyzeToDF,
  toSchema: analyzeToSchema,
  lateralView: analyzeLateralView,
  pivot: analyzePivot,
  unpivot: analyzeUnpivot,
  sample: analyzeSample,
  sampleBy: analyzeSampleBy,
  dropNulls: analyzeDropNulls,
  fillNulls: analyzeFillNulls,
  replace: analyzeReplace,
  summary: analyzeSummary,
  describe: analyzeDescribe,
  crosstab: analyzeCrosstab,
  transpose: analyzeTranspose,
  repartition: analyzeRepartition,
  hint: analyzeHint,
  passThrough: analyzePassThrough,
  observe: analyzeObserve,
  checkpoint: analyzeCheckpoint,
};

export async function analyzeRelation(node: Relation, parent: Environment): Promise<Analyzed> {
  if (node === parent.known?.relation) return parent.known.analyzed;
  const { frameSeed } = node;
  const isCached = frameSeed !== undefined && frameSeed in parent.context.session.cachedFrames;
  const env = { ...parent, depth: parent.depth + 1, variables: node.variables ?? parent.variables };
  if (isCached) env.context = { ...env.context, renewsSeeds: false };
  if (frameSeed !== undefined && !env.context.renewsSeeds) env.nextSeed = seedsFrom(frameSeed);
  // Each level of a recursion is compiled anew, and would repeat the values of the one before.
  if (node.kind === "with" && node.isRecursive) env.nextSeed = undefined;
  const viewsBefore = env.views.length;
  const handler = HANDLERS[node.kind] as (node: Relation, ...rest: unknown[]) => Promise<Analyzed>;
  // Yielding first keeps a long chain of DataFrame calls off the call stack.
  await undefined;
  const rejectOuterReads = outerReadGuard(env);
  const inputs = "input" in node ? [await analyzeRelation(node.input, env)] : [];
  if (node.kind === "sample") rejectOuterReads("under TABLESAMPLE");
  try {
    const { plan, scope } = await handler(node, ...inputs, env);
    return {
      plan: isCached
        ? { kind: "cache", input: plan, columns: idsOf(scope.columns), frameSeed, views: env.views.slice(viewsBefore) }
        : plan,
      scope: node.id === undefined ? scope : recordFrame(node.id, scope, env),
    };
  } catch (error) {
    throw placed(error, node.position);
  }
}
