/** Notes about the mistakes that show only when a query runs. */
import { SparkError } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import type { Typed } from "./analyzer/typed";
import { nodesOf, type Plan, type PlanOf } from "./analyzer/typed-plan";
import { selectSql } from "./compiler/block";
import { Compilation } from "./compiler/compilation";
import { compilePlan, neededWith } from "./compiler/compile";
import { compileExpression } from "./compiler/expressions";
import type { Database } from "./runtime/database";
import type { QueryContext } from "./source";

export function noteFailure(context: QueryContext, error: unknown): void {
  if (!(error instanceof SparkError) || error.condition !== "CAST_INVALID_INPUT") return;
  context.note({
    id: "cast-invalid-input",
    text: 'In ANSI mode one value that does not fit stops the whole query. `try_cast(amount AS DOUBLE)`, or `col("amount").try_cast("double")` in Python, gives null for such a value instead. Count those nulls afterwards, so that none goes unnoticed.',
  });
}

const REMEMBERED_FILTERS = 200;
const recentFilters = new WeakMap<Database, Set<string>>();

/** Notes the rows that two opposite filters of one input both leave out. */
export async function noteLostNulls(context: QueryContext, plan: Plan): Promise<void> {
  const seen = recentFilters.get(context.db) ?? new Set<string>();
  recentFilters.set(context.db, seen);
  for (const filter of nodesOf(plan)) {
    if (filter.kind !== "filter") continue;
    const inputs = nodesOf(filter.input);
    const keyOf = (form: string): string => `${inputs.map(leafName).join("")} ${form}`.toLowerCase();
    const own = keyOf(normalForm(filter.condition, false));
    if (seen.has(own)) continue;
    const isSplit = filter.condition.nullable && seen.has(keyOf(normalForm(filter.condition, true)));
    const countsNulls = columnsIn(filter.condition).some((name) => seen.has(keyOf(`isnull(${name})`)));
    if (seen.size >= REMEMBERED_FILTERS) seen.clear();
    seen.add(own);
    if (!isSplit || countsNulls || inputs.some(({ kind }) => kind === "pythonUdf")) continue;
    const lost = await countUndecided(context, filter);
    if (lost === 0) continue;
    context.note({
      id: "null-fails-both",
      text: `\`${filter.condition.label}\` is null for ${countOf(lost, "row")}. Null fails a test and its opposite, so neither this filter nor the opposite one keeps ${lost === 1 ? "that row" : "those rows"}. Test for null first (\`isNull()\` or \`IS NULL\`), and check that the two counts add up to the total.`,
    });
  }
}

function leafName(node: Plan): string {
  return "output" in node && !("input" in node) ? node.output.map(({ name }) => name).join() : "";
}

function columnsIn(node: Typed): string[] {
  return node.kind === "reference" ? [node.label] : node.children.flatMap(columnsIn);
}

const OPPOSITES = new Map(
  [
    ["<", ">="],
    [">", "<="],
    ["=", "!="],
    ["and", "or"],
    ["isnull", "isnotnull"],
  ].flatMap(
    ([a, b]) =>
      [
        [a, b],
        [b, a],
      ] as const,
  ),
);

/** Text that is equal for `a <= 0` and the negation of `a > 0`. */
function normalForm(node: Typed, isNegated: boolean): string {
  const name = node.kind === "call" ? node.function : "";
  if (name === "not") return normalForm(node.children[0], !isNegated);
  const opposite = OPPOSITES.get(name);
  if (!opposite) return isNegated ? `not(${node.label})` : node.label;
  const isLogical = name === "and" || name === "or";
  const operands = node.children.map((child) => (isLogical ? normalForm(child, isNegated) : child.label));
  return `${isNegated ? opposite : name}(${operands.join()})`;
}

async function countUndecided(context: QueryContext, { input, condition }: PlanOf<"filter">): Promise<number> {
  const compilation = new Compilation(context);
  try {
    const { from } = await compilePlan(input, { needed: neededWith([], [condition]), isOrdered: false }, compilation);
    const sql = selectSql(["count(*)"], from, `WHERE ${compileExpression(condition, compilation)} IS NULL`);
    return context.db.number(sql);
  } catch (error) {
    // The query itself ran, so a filter that cannot run alone (in a correlated subquery, say) just gets no note.
    if (error instanceof SparkError && error.exception !== "KeyboardInterrupt") return 0;
    throw error;
  } finally {
    compilation.release();
  }
}
