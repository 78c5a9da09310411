/** A query's plan as text, one step to a line. */
import { sortKeyLabel } from "./analyzer/expressions/sort-keys";
import { inputsOf, type Definition, type Output, type Plan, type PlanOf } from "./analyzer/typed-plan";

const labels = (values: { label: string }[]): string => `[${values.map(({ label }) => label).join(", ")}]`;
const defined = (definitions: Definition[]): string => labels(definitions.map(({ value }) => value));
const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

type Describer<Node> = (plan: Node) => string;

const DESCRIBERS: { [Kind in Plan["kind"]]?: Describer<PlanOf<Kind>> } = {
  scan: ({ source, relation }) => {
    const what = source.qualifier?.join(".") ?? (relation.kind === "read" ? relation.format : relation.name);
    return `${source.isStreaming ? "StreamingScan" : "Scan"} ${what} [${source.schema.fields.map(({ name }) => name).join(", ")}]`;
  },
  staged: () => "LocalTableScan",
  local: () => "LocalTableScan",
  values: () => "LocalTableScan",
  range: ({ start, end, step }) => `Range (${start}, ${end}, step=${step})`,
  join: ({ type, conditions }) => `Join ${capitalized(type)}, ${labels(conditions)}`,
  setOperation: ({ operator }) => capitalized(operator.toLowerCase()),
  aggregate: ({ keyLabels, results }) => `Aggregate keys=[${keyLabels.join(", ")}], functions=${defined(results)}`,
  extend: ({ definitions }) => `Project ${defined(definitions)}`,
  window: ({ definitions }) => `Window ${defined(definitions)}`,
  pythonUdf: ({ value }) => `BatchEvalPython ${value.label}`,
  generate: ({ list }) => `Generate ${list.label}`,
  filter: ({ condition }) => `Filter ${condition.label}`,
  sort: ({ keys }) => `Sort [${keys.map(sortKeyLabel).join(", ")}]`,
};

export function explain({ plan }: Output): string {
  const linesOf = (node: Plan): string[] => {
    const inputs = inputsOf(node).map(linesOf);
    const describe = DESCRIBERS[node.kind] as Describer<Plan> | undefined;
    const heading = describe?.(node) ?? capitalized(node.kind) + ("count" in node ? ` ${node.count}` : "");
    const branches = inputs.flatMap((lines, i) => {
      const [first, rest] = i === inputs.length - 1 ? ["+- ", "   "] : [":- ", ":  "];
      return lines.map((line, j) => (j === 0 ? first : rest) + line);
    });
    return [heading, ...branches];
  };
  return ["== Plan in Bronze Lab ==", ...linesOf(plan), ""].join("\n");
}
