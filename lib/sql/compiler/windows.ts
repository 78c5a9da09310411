import type { Frame, FrameEdge, Typed, TypedOf } from "../analyzer/typed";
import type { PlanOf } from "../analyzer/typed-plan";
import { sqlLiteral } from "../runtime/literal";
import { Applications, dependsOnOrder } from "./applications";
import { numbered, orderClause, select, type Block, type Demand, type OrderColumn, type Step } from "./block";
import type { Compilation } from "./compilation";
import { compilePlan, neededWith } from "./compile";
import { compileExpression } from "./expressions";
import { isCoarser, withEarlierWindows } from "./rewrites";
import { measured } from "./small-input";
import { inSorterOrder } from "./sorter-order";

interface Window {
  application: TypedOf<"windowFunction">;
  partition: OrderColumn[];
  order: OrderColumn[];
  frame: Frame;
  /** Set when each frame is gone through row by row, as Spark does. */
  isReplayed?: boolean;
}

export async function compileWindow(step: PlanOf<"window">, demand: Demand, compilation: Compilation): Promise<Block> {
  const plan = withEarlierWindows(step);
  if (plan.kind !== "window") return compilePlan(plan, demand, compilation);
  const definitions = plan.definitions.filter(({ id }) => demand.needed.has(id));
  if (definitions.length === 0) return compilePlan(plan.input, demand, compilation);
  const windows = inSparksOrder(definitions).map(({ id, value }) => ({ id, ...windowOf(value, compilation) }));
  const isOrdered = demand.isOrdered || windows.some(breaksTies);
  const needed = neededWith(
    demand.needed,
    definitions.map(({ value }) => value),
  );
  const arrived = await compilePlan(plan.input, { needed, isOrdered }, compilation);
  const compiled = windows.some(breaksTies)
    ? inSorterOrder(arrived, plan.input, keysOf(windows[0]), compilation)
    : arrived;
  const { rows, isSmall } = windows.some(followsRowOrder)
    ? measured(compiled, plan.input, compilation)
    : { rows: compiled, isSmall: false };
  const input = isOrdered || isSmall ? numbered(rows, compilation.freshName()) : rows;

  const [peerCounts, applications] = [new Applications(compilation), new Applications(compilation)];
  const added: Step["added"] = windows.map((window, i) => {
    const isReplayed = isSmall && followsRowOrder(window);
    const ties = orderAfter(windows.slice(0, i + 1), input.order).slice(withoutRepeats(keysOf(window)).length);
    const clause = overSql({ ...window, isReplayed }, ties, peerCounts);
    return [window.id, applications.compile(window.application, clause, { isSmall: isReplayed })];
  });
  const counted = peerCounts.items.length > 0 ? select(input, needed, { extra: peerCounts.items }) : input;
  const order = demand.isOrdered ? orderAfter(windows, input.order) : undefined;
  const computed = select({ ...counted, order }, needed, { extra: applications.items });
  return select(computed, demand.needed, { added });
}

const followsRowOrder = ({ application }: Window): boolean => application.resolution.followsRowOrder === true;

const withoutRepeats = (order: OrderColumn[]): OrderColumn[] =>
  order.filter(({ name }, i) => order.findIndex((other) => other.name === name) === i);

const keysOf = ({ partition, order }: Window): OrderColumn[] => [...partition, ...order];

/** Spark sorts for each window in turn, and rows with equal keys stay as the sort before left them. */
function orderAfter(windows: Window[], inputOrder: OrderColumn[] = []): OrderColumn[] {
  return withoutRepeats([...windows.toReversed().flatMap(keysOf), ...inputOrder]);
}

function inSparksOrder(windows: PlanOf<"window">["definitions"]): typeof windows {
  const sorted: typeof windows = [];
  for (const window of windows) {
    sorted.splice(sorted.findLastIndex((earlier) => !isCoarser(window.value, earlier.value)) + 1, 0, window);
  }
  return sorted;
}

function windowOf(
  { children: [application, ...keys], directions, frame }: TypedOf<"window">,
  compilation: Compilation,
): Window {
  if (application.kind !== "windowFunction") throw new Error("A window has no function.");
  const column = (key: Typed): OrderColumn => ({
    name: compileExpression(key, compilation),
    type: key.type,
    descending: false,
    nullsFirst: true,
  });
  const split = keys.length - directions.length;
  const order = keys.slice(split).map((key, i) => ({ ...column(key), ...directions[i] }));
  return { application, partition: keys.slice(0, split).map(column), order, frame };
}

const isWhole = ({ start, end }: Frame): boolean =>
  start.kind === "unboundedPreceding" && end.kind === "unboundedFollowing";

const RANKS = new Set(["rank", "dense_rank", "percent_rank", "cume_dist"]);

const PICKS_ROWS = new Set("first last any_value nth_value collect_list collect_set listagg".split(" "));

/** Whether the result depends on the order of rows with equal keys, which Spark leaves as they came. */
function breaksTies({ application, frame, isReplayed }: Window): boolean {
  if (isWhole(frame)) return isReplayed || dependsOnOrder(application);
  if (frame.unit === "rows") return !RANKS.has(application.function);
  return (isReplayed || PICKS_ROWS.has(application.function)) && !("offset" in frame.start) && !("offset" in frame.end);
}

function over(partition: OrderColumn[], order: OrderColumn[], frame: string): string {
  const keys = partition.length > 0 ? `PARTITION BY ${partition.map(({ name }) => name).join(", ")}` : "";
  return `OVER (${[keys, orderClause(order), frame].filter(Boolean).join(" ")})`;
}

function overSql(window: Window, inputOrder: OrderColumn[], peerCounts: Applications): string {
  const { partition, order, frame } = window;
  const [start, end] = [edgeSql(frame.start), edgeSql(frame.end)];
  if (!breaksTies(window)) {
    return over(partition, order, `${isWhole(frame) ? "ROWS" : frame.unit.toUpperCase()} BETWEEN ${start} AND ${end}`);
  }
  // One more sort key changes which rows are peers, so a RANGE frame becomes as many ROWS as it has peers.
  const peers = (edge: FrameEdge, range: string, side: string): string | undefined => {
    if (frame.unit === "rows" || edge.kind !== "currentRow") return undefined;
    return `${peerCounts.column(`count(*) ${over([...partition, ...order], inputOrder, `ROWS BETWEEN ${range}`)}`)} ${side}`;
  };
  const first = peers(frame.start, "UNBOUNDED PRECEDING AND 1 PRECEDING", "PRECEDING") ?? start;
  const last = peers(frame.end, "1 FOLLOWING AND UNBOUNDED FOLLOWING", "FOLLOWING") ?? end;
  return over(partition, [...order, ...inputOrder], `ROWS BETWEEN ${first} AND ${last}`);
}

function edgeSql(edge: FrameEdge): string {
  if (!("offset" in edge)) {
    return {
      unboundedPreceding: "UNBOUNDED PRECEDING",
      currentRow: "CURRENT ROW",
      unboundedFollowing: "UNBOUNDED FOLLOWING",
    }[edge.kind];
  }
  const { offset, type } = edge;
  const isNegative = (typeof offset === "number" || typeof offset === "bigint") && offset < 0;
  const size = sqlLiteral(isNegative ? -offset : offset, type);
  const amounts: Partial<Record<string, string>> = {
    yearMonthInterval: `to_months(${size})`,
    dayTimeInterval: `to_microseconds(${size})`,
    calendarInterval: `(to_months((${size}).f0) + to_days((${size}).f1) + to_microseconds((${size}).f2))`,
  };
  return `${amounts[type.kind] ?? size} ${(edge.kind === "preceding") === isNegative ? "FOLLOWING" : "PRECEDING"}`;
}
