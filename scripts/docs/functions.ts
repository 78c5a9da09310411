import type { FunctionDefinition, FunctionFamily } from "@/lib/sql/functions/definition";
import { MISSING_FUNCTIONS } from "@/lib/sql/functions/missing";
import { allFunctions, namesOf } from "@/lib/sql/functions/registry";
import { parseSignature } from "@/lib/sql/functions/signature";

const HEADINGS: Record<FunctionFamily, string> = {
  operator: "Operators",
  conditional: "Conditions and nulls",
  string: "Strings",
  date: "Dates and times",
  math: "Mathematics",
  collection: "Arrays, maps and structs",
  "higher-order": "Functions that take a lambda",
  json: "JSON, CSV and VARIANT",
  hash: "Hashes",
  aggregate: "Aggregates",
  window: "Window functions",
  generator: "Generators",
  misc: "Other functions",
};

const code = (text: string): string => `\`${text}\``;

function usage({ name, family, signature }: FunctionDefinition): string {
  if (family === "operator") return name.replace("unary", "");
  const parameters = parseSignature(signature).map((each) =>
    each.isRest ? `${each.name}…` : each.isOptional ? `[${each.name}]` : each.name,
  );
  return `${name}(${parameters.join(", ")})`;
}

function row(definition: FunctionDefinition): string {
  const { aliases = [], help, sqlOnly, family } = definition;
  const remarks = [
    help,
    aliases.length > 0 && `Also ${aliases.map(code).join(", ")}.`,
    sqlOnly && family !== "operator" && "Only SQL has this name.",
  ];
  const cells = [code(usage(definition)), remarks.filter(Boolean).join(" ")];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function section([family, heading]: [string, string]): string {
  const members = allFunctions().filter((definition) => definition.family === family);
  if (family !== "operator") members.sort((a, b) => a.name.localeCompare(b.name, "en"));
  return [`## ${heading}`, "", "| Name | Meaning |", "| --- | --- |", ...members.map(row)].join("\n");
}

/** The Markdown of docs/functions.md. */
export function functionsReference(): string {
  const count = allFunctions()
    .filter(({ family }) => family !== "operator")
    .flatMap(namesOf).length;
  const parts = [
    "# Functions",
    `Bronze Lab has ${count} functions, counting aliases. They follow Spark 4.1 in their results, types, errors and column names, with ANSI mode on or off, in SQL and in \`pyspark.sql.functions\`. [Differences](differences.md) lists the exceptions. A parameter in brackets is optional.`,
    ...Object.entries(HEADINGS).map(section),
    "## Not supported",
    "These fail with `NOT_SUPPORTED_IN_LAB`:",
    `${MISSING_FUNCTIONS.map(code).join(", ")}.`,
  ];
  return `${parts.join("\n\n")}\n`;
}
