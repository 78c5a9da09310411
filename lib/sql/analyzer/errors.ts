/** The analysis errors that several rules raise, and Spark's ways of quoting inside them. */
import { distance } from "fastest-levenshtein";
import { sparkError, SparkError, type Position } from "@/lib/common/errors";
import type { DataType } from "../types/data-type";
import { quoteIfNeeded, sqlTypeName } from "../types/text";

export function analysisError(condition: string, sqlState: string | undefined, text: string): SparkError {
  return sparkError(condition, text, { sqlState });
}

export function quoteName(name: string | string[]): string {
  return [name]
    .flat()
    .map((part) => `\`${part.replaceAll("`", "``")}\``)
    .join(".");
}

export const quoteNames = (columns: { name: string }[]): string =>
  columns.map(({ name }) => quoteName(name)).join(", ");
export const quoteExpression = ({ label }: { label: string }): string => `"${label}"`;
export const quoteType = (type: DataType): string => `"${sqlTypeName(type)}"`;

export function ordinal(index: number): string {
  return ["first", "second", "third"][index] ?? `${index + 1}th`;
}

/** `error` with the place in the SQL text, unless it already names one. */
export function placed(error: unknown, position: Position | undefined): unknown {
  return error instanceof SparkError ? error.at(position) : error;
}

export function unresolvedColumn(parts: string[], candidates: string[][]): SparkError {
  const start = `A column, variable, or function parameter with name ${quoteName(parts)} cannot be resolved.`;
  if (candidates.length === 0) return analysisError("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "42703", `${start} `);
  const qualifiers = new Set(candidates.map((candidate) => candidate.slice(0, -1).join(".")));
  const shown = candidates.map((each) => (qualifiers.size === 1 ? each.slice(-parts.length) : each));
  // Spark measures from the name as written to each candidate in backquotes, and case counts.
  const written = parts.map(quoteIfNeeded).join(".");
  const closest = shown
    .map(quoteName)
    .sort((a, b) => distance(written, a) - distance(written, b))
    .slice(0, 5);
  return analysisError(
    "UNRESOLVED_COLUMN.WITH_SUGGESTION",
    "42703",
    `${start} Did you mean one of the following? [${closest.join(", ")}].`,
  );
}

export function ambiguousReference(parts: string[], candidates: string[][]): SparkError {
  return analysisError(
    "AMBIGUOUS_REFERENCE",
    "42704",
    `Reference ${quoteName(parts)} is ambiguous, could be: [${candidates.map(quoteName).sort().join(", ")}].`,
  );
}

export function typeMismatch(subclass: string, label: string, reason: string): SparkError {
  return analysisError(
    `DATATYPE_MISMATCH.${subclass}`,
    "42K09",
    `Cannot resolve "${label}" due to data type mismatch: ${reason}`,
  );
}

export function unexpectedInput(
  label: string,
  index: number,
  wanted: string,
  found: { label: string; type: DataType },
): SparkError {
  return typeMismatch(
    "UNEXPECTED_INPUT_TYPE",
    label,
    `The ${ordinal(index)} parameter requires the "${wanted}" type, however ${quoteExpression(found)} has the type ${quoteType(found.type)}.`,
  );
}

export function unsupportedFeature(subclass: string, text: string): SparkError {
  return analysisError(`UNSUPPORTED_FEATURE.${subclass}`, "0A000", `The feature is not supported: ${text}`);
}

export function columnExists(name: string): SparkError {
  return analysisError(
    "COLUMN_ALREADY_EXISTS",
    "42711",
    `The column ${quoteName(name.toLowerCase())} already exists. Choose another name or rename the existing column.`,
  );
}

export function requireDistinctNames(names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.toLowerCase())) throw columnExists(name);
    seen.add(name.toLowerCase());
  }
}
