/**
 * Queries after analysis. Names live in scopes, so a plan only says how each numbered column is
 * computed: selecting, renaming and dropping leave no node, and the compiler keeps what is used.
 */
import type { ExternalRelation, JoinType, Relation } from "../plan/relation";
import type { Source } from "../source";
import { LONG, type DataType, type StructType } from "../types/data-type";
import type { WireValue } from "../values/value";
import { addColumnsOf, type ColumnId, type Direction, type Typed, type TypedOf } from "./typed";

export interface Slot {
  id: ColumnId;
  type: DataType;
  name?: string;
}

export interface Definition<Value = Typed> {
  id: ColumnId;
  value: Value;
}

export interface SortKey extends Direction {
  value: Typed;
}

/** A plan and some of its columns, in order. */
export interface Output {
  plan: Plan;
  columns: ColumnId[];
}

export interface ScanPlan {
  kind: "scan";
  source: Source;
  relation: ExternalRelation;
  output: Slot[];
  /** The fields of hidden struct columns, which can be read one by one. */
  fields: (Slot & { column: number; index: number })[];
}

export interface AggregatePlan {
  kind: "aggregate";
  input: Plan;
  keys: ColumnId[];
  keyLabels: string[];
  sets?: ColumnId[][];
  results: Definition<TypedOf<"aggregate" | "grouping">>[];
}

export interface RecursionPlan {
  kind: "recursion";
  anchor: Output;
  /** Reads the rows of the level before as `previousLevel`. */
  step: Output;
  output: Slot[];
  maxLevels: number;
}

type Input = { input: Plan };
type Unary<Kind extends string, Fields> = { kind: Kind } & Input & Fields;

export type Plan =
  | ScanPlan
  | AggregatePlan
  | RecursionPlan
  | { kind: "staged"; table: string; output: Slot[] }
  | { kind: "local"; rows: WireValue[][]; output: Slot[] }
  | { kind: "values"; rows: Typed[][]; output: Slot[] }
  | { kind: "range"; start: bigint; end: bigint; step: bigint; id: ColumnId }
  /** One use of a common table. All uses of a volatile one see the same rows. */
  | { kind: "commonTable"; table: Output; isVolatile: boolean; output: Slot[] }
  /** `key` is the first output column of the recursion that this reads. */
  | { kind: "previousLevel"; key: ColumnId; output: Slot[] }
  /** `outerColumns` are the columns of the left side that a lateral right side reads. */
  | { kind: "join"; left: Plan; right: Plan; type: JoinType; conditions: Typed[]; outerColumns: Typed[] }
  | {
      kind: "setOperation";
      operator: "UNION ALL" | "INTERSECT" | "INTERSECT ALL" | "EXCEPT" | "EXCEPT ALL";
      inputs: Output[];
      output: Slot[];
    }
  /** Adds columns. Each may read the ones before it. */
  | Unary<"extend", { definitions: Definition[] }>
  | Unary<"window", { definitions: Definition<TypedOf<"window">>[] }>
  | Unary<"subquery", Definition<TypedOf<"subquery">>>
  | Unary<"pythonUdf", Definition<TypedOf<"pythonUdf">>>
  /** A row for each struct in a list. */
  | Unary<"generate", { list: Typed; isOuter: boolean; output: Slot[] }>
  /** Each of `rows` for every input row. */
  | Unary<"expand", { rows: Typed[][]; output: Slot[] }>
  /** Numbers the rows from 0. */
  | Unary<"rowIds", { output: [Slot] }>
  /** Keeps all of `columns`, used or not: a file's corrupt records depend on which are read. */
  | Unary<"cache", { columns: ColumnId[]; frameSeed: number; views: Relation[] }>
  /** `metrics` is one row, computed from the same input. */
  | Unary<"observe", { name: string; observation?: string; metrics: Output; schema: StructType }>
  /** With `staysInPlace`, no later condition is tested before this one. */
  | Unary<"filter", { condition: Typed; staysInPlace?: boolean }>
  /** One row of each group of equal keys. A stream keeps the first to arrive. */
  | Unary<"deduplicate", { keys: ColumnId[]; isStreaming?: boolean }>
  | Unary<"sort", { keys: SortKey[] }>
  | Unary<"limit" | "offset" | "tail", { count: number }>;

export type PlanOf<Kind extends Plan["kind"]> = Plan & { kind: Kind };

export const ONE_ROW: Plan = { kind: "local", rows: [[]], output: [] };

export function inputsOf(plan: Plan): Plan[] {
  if (plan.kind === "subquery") return [plan.input, plan.value.plan];
  if ("input" in plan) return [plan.input];
  if (plan.kind === "join") return [plan.left, plan.right];
  if (plan.kind === "setOperation") return plan.inputs.map((input) => input.plan);
  if (plan.kind === "recursion") return [plan.anchor.plan, plan.step.plan];
  return plan.kind === "commonTable" ? [plan.table.plan] : [];
}

/** Every node of a plan, once each, parents first. */
export function nodesOf(plan: Plan): Plan[] {
  const nodes = new Set([plan]);
  for (const node of nodes) for (const input of inputsOf(node)) nodes.add(input);
  return [...nodes];
}

export const readsStream = (plan: Plan): boolean =>
  nodesOf(plan).some((node) => node.kind === "scan" && node.source.isStreaming);

/** Every column that a plan can yield. */
export function slotsOf(plan: Plan): Slot[] {
  const defined = (definitions: Definition[]): Slot[] => definitions.map(({ id, value }) => ({ id, type: value.type }));
  if (plan.kind === "scan") return [...plan.output, ...plan.fields];
  if (plan.kind === "range") return [{ id: plan.id, type: LONG }];
  if (plan.kind === "join") {
    return [...slotsOf(plan.left), ...(plan.type === "semi" || plan.type === "anti" ? [] : slotsOf(plan.right))];
  }
  if (!("input" in plan)) return plan.output;
  const slots = slotsOf(plan.input);
  if (plan.kind === "aggregate") return [...slots.filter(({ id }) => plan.keys.includes(id)), ...defined(plan.results)];
  if ("definitions" in plan) return [...slots, ...defined(plan.definitions)];
  if ("value" in plan) return [...slots, ...defined([plan])];
  return "output" in plan ? [...slots, ...plan.output] : slots;
}

/** `plan` with `change` applied to each of its inputs. */
export function mapInputs(plan: Plan, change: (input: Plan) => Plan): Plan {
  const within = <T extends { plan: Plan }>(holder: T): T => ({ ...holder, plan: change(holder.plan) });
  if (plan.kind === "subquery") return { ...plan, input: change(plan.input), value: within(plan.value) };
  if ("input" in plan) return { ...plan, input: change(plan.input) };
  if (plan.kind === "join") return { ...plan, left: change(plan.left), right: change(plan.right) };
  if (plan.kind === "setOperation") return { ...plan, inputs: plan.inputs.map(within) };
  if (plan.kind === "recursion") return { ...plan, anchor: within(plan.anchor), step: within(plan.step) };
  return plan.kind === "commonTable" ? { ...plan, table: within(plan.table) } : plan;
}

export const extendedBy = (input: Plan, definitions: Definition[]): Plan =>
  definitions.length > 0 ? { kind: "extend", input, definitions } : input;

/** Adds to `ids` the columns that they are computed from, directly or through others. */
export function addColumnsBehind(ids: Set<ColumnId>, definitions: Definition[]): Set<ColumnId> {
  for (const { id, value } of definitions.toReversed()) if (ids.has(id)) addColumnsOf(value, ids);
  return ids;
}
