/** Notes about files whose columns do not line up with the schema. */
import { countOf } from "@/lib/common/text";
import { sameName } from "@/lib/sql/types/data-type";
import { textAt } from "../bytes";
import type { CsvTokenizer } from "../csv/tokenizer";
import type { Findings, Noticed } from "../findings";
import { quoted, quotedList, setOption } from "./wording";

const RESCUE = setOption("rescuedDataColumn", "_rescued_data");

/** Causes that garble every column, after which their effects need no notes of their own. */
const ROOT_CAUSES = ["file-kind", "file-encoding", "csv-separator", "csv-title"];

export const hasRootCause = (findings: Findings): boolean => ROOT_CAUSES.some((id) => findings.has(id));

/** Takes in what was noticed in later files, apart from the notes that a cause already found makes needless. */
export function absorbLater(findings: Findings, noticed: Noticed): void {
  findings.absorb(hasRootCause(findings) ? { ...noticed, notes: [] } : noticed);
}

export function noteNameInOtherCase(findings: Findings, found: string, expected: string, isRescued: boolean): void {
  findings.note(
    "name-in-other-case",
    `${findings.fileName} has ${quoted(found)} where the schema has ${quoted(expected)}. Names must match in case, ` +
      `so the column is NULL${isRescued ? " and its values were rescued" : ""}. ` +
      `Set ${setOption("readerCaseSensitive", "false")} to read them.`,
  );
}

export function noteHeaderAsRow(findings: Findings): void {
  findings.note(
    "header-as-row",
    `The first line of ${findings.fileName} looks like column names, but it was read as a row. ` +
      `Set ${setOption("header", "true")}.`,
  );
}

/** Giving columns other names through a schema is common, so only a header that moves or adds some is noted. */
export function noteHeaderMismatch(findings: Findings, header: string[], schema: string[]): void {
  const isMoved = header.some((name, i) => schema.some((other, j) => i !== j && sameName(name, other)));
  if (hasRootCause(findings) || (!isMoved && header.length === schema.length)) return;
  findings.note(
    "csv-by-position",
    `${findings.fileName} has the columns ${quotedList(header)}, and the schema has ${quotedList(schema)}. ` +
      `Values were matched by position, whatever the header says. To match them by name, set ${RESCUE}.`,
  );
}

export function noteRaggedRow(findings: Findings, record: CsvTokenizer, width: number, isRescued: boolean): void {
  if (findings.has("csv-ragged") || findings.has("csv-by-position") || record.oddQuoting || record.hasMixedEndings)
    return;
  const isLong = record.count > width;
  if (hasRootCause(findings) || (isLong && record.texts().slice(width).join("") === "")) return;
  const line = quoted(textAt(record.bytes, record.recordStart, record.recordEnd));
  const outcome = isLong
    ? `The extra ones were ${isRescued ? "rescued" : "dropped"}. A value that holds the separator, such as a decimal comma, needs quotes.`
    : `The missing ones are NULL. To leave such lines out, set ${setOption("mode", "DROPMALFORMED")}.`;
  findings.note(
    "csv-ragged",
    `In ${findings.fileName}, the line ${line} has ${countOf(record.count, "value")} for ${countOf(width, "column")}. ${outcome}`,
  );
}

export function noteDroppedFields(findings: Findings): void {
  const { newFields } = findings.drift;
  if (!newFields || hasRootCause(findings)) return;
  findings.file = newFields.file;
  findings.note(
    "fields-dropped",
    `${findings.fileName} has ${quotedList(newFields.names)}, which the schema lacks, so those values were dropped. ` +
      `To keep them, set ${RESCUE}.`,
  );
}
