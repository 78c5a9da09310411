/** The analysis errors that several rules raise, and Spark's ways of quoting inside them. */
import { distance } from "fastest-levenshtein";
import { sparkError, SparkError, type Position } from "@/lib/common/errors";
import type { DataType } from "../types/data-type";
import { quoteIfNeeded, quoteName as quotePart, sqlTypeName } from "../types/text";

export function analysisError(
  condition: string,
  sqlState: string | undefined,
  text: string,
  parameters?: Record<string, string>,
): SparkError {
  return sparkError(condition, text, { sqlState, parameters });
}

export const quoteName = (name: string | string[]): string => [name].flat().map(quotePart).join(".");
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
  const objectName = quoteName(parts);
  const start = `A column, variable, or function parameter with name ${objectName} cannot be resolved.`;
  if (candidates.length === 0)
    return analysisError("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "42703", `${start} `, { objectName });
  const qualifiers = new Set(candidates.map((candidate) => candidate.slice(0, -1).join(".")));
  const shown = candidates.map((each) => (qualifiers.size === 1 ? each.slice(-parts.length) : each));
  // Spark measures from the name as written to each candidate in backquotes, and case counts.
  const written = parts.map(quoteIfNeeded).join(".");
  const proposal = shown
    .map(quoteName)
    .sort((a, b) => distance(written, a) - distance(written, b))
    .slice(0, 5)
    .join(", ");
  return analysisError(
    "UNRESOLVED_COLUMN.WITH_SUGGESTION",
    "42703",
    `${start} Did you mean one of the following? [${proposal}].`,
    { objectName, proposal },
  );
}

export function ambiguousReference(parts: string[], candidates: string[][]): SparkError {
  const [name, referenceNames] = [quoteName(parts), `[${candidates.map(quoteName).sort().join(", ")}]`];
  const text = `Reference ${name} is ambiguous, could be: ${referenceNames}.`;
  return analysisError("AMBIGUOUS_REFERENCE", "42704", text, { name, referenceNames });
}

export function fieldNotFound(name: string, candidates: { name: string }[]): SparkError {
  const [fieldName, fields] = [quoteName(name), quoteNames(candidates)];
  return analysisError("FIELD_NOT_FOUND", "42704", `No such struct field ${fieldName} in ${fields}.`, {
    fieldName,
    fields,
  });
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

export function unknownParameter(routine: string | string[], name: string): SparkError {
  const text = `Cannot invoke routine ${quoteName(routine)} because it has no parameter named ${quoteName(name)}.`;
  return analysisError("UNRECOGNIZED_PARAMETER_NAME", "4274K", text);
}

export function columnExists(name: string): SparkError {
  const columnName = quoteName(name.toLowerCase());
  const text = `The column ${columnName} already exists. Choose another name or rename the existing column.`;
  return analysisError("COLUMN_ALREADY_EXISTS", "42711", text, { columnName });
}

export function requireDistinctNames(names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name.toLowerCase())) throw columnExists(name);
    seen.add(name.toLowerCase());
  }
}
