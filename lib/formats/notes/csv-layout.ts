/** Looks at the top of a CSV file for a layout that the options do not describe. It changes no row. */

import { sameName, type Field } from "@/lib/sql/types/data-type";
import { textAt } from "../bytes";
import { separatorOf } from "../csv/dialect";
import type { Findings } from "../findings";
import type { OptionSet } from "../options";
import { hasRootCause, noteHeaderAsRow } from "./columns";
import { quoted, quotedList, setOption } from "./wording";

const SAMPLE_BYTES = 16 * 1024;
const ENDING_BYTES = 32;
const SAMPLE_LINES = 20;
const SEPARATOR_NAMES: Record<string, string> = { ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars" };

/** Near enough for a note: the values of a line, with each quoted stretch blanked. */
const valuesOf = (line: string, separator: string): string[] => line.replace(/"[^"]*"/g, "x").split(separator);

function commonest(counts: number[]): number {
  const uses = (count: number) => counts.filter((each) => each === count).length;
  return counts.reduce((best, count) =>
    uses(count) > uses(best) || (uses(count) === uses(best) && count > best) ? count : best,
  );
}

export class CsvInspector {
  private readonly firstLines = new Set<string>();
  private readonly separator: string;
  private readonly skippedLines: number;

  constructor(
    private readonly options: OptionSet,
    private readonly hasHeader: boolean,
    private readonly findings: Findings,
  ) {
    this.separator = separatorOf(options);
    this.skippedLines = options.integer("skipRows") ?? 0;
  }

  inspect(bytes: Uint8Array): void {
    const { findings, firstLines, options } = this;
    if (hasRootCause(findings) || options.has("lineSep")) return;
    this.inspectEnding(bytes);
    const sample = textAt(bytes, 0, Math.min(bytes.length, SAMPLE_BYTES));
    const lines = sample.split(/\r\n?|\n/, this.skippedLines + SAMPLE_LINES).slice(this.skippedLines);
    if (firstLines.has(lines[0])) return;
    firstLines.add(lines[0]);
    const comment = options.text("comment");
    // From an open quote on, lines are no longer records.
    const open = lines.findIndex((line) => line.replaceAll('\\"', "").split('"').length % 2 === 0);
    const records = lines
      .slice(0, open < 0 ? undefined : open)
      .filter((line) => line.trim() !== "" && !(comment && line.startsWith(comment)));
    if (records.length === 0) return;
    if (/^\s*(?:\[\s*)?\{\s*"[^"]*"\s*:/.test(sample)) {
      return findings.note(
        "file-kind",
        `${findings.fileName} looks like JSON, but it was read as CSV. Use the format \`json\`.`,
      );
    }
    const separator = this.inspectSeparator(records);
    this.inspectTitle(lines, records, separator);
    if (!hasRootCause(findings)) this.inspectHeader(records.map((line) => valuesOf(line, separator)));
  }

  /** With binding by name, a space after each separator makes every name but the first unknown. */
  inspectUnknownNames(unknown: string[], fields: Field[]): void {
    const padded = unknown.find((name) => fields.some((field) => sameName(field.name, name.trim())));
    if (padded) this.notePaddedName(padded);
  }

  /** Spreadsheets save rows that were only ever formatted as lines of separators. */
  private inspectEnding(bytes: Uint8Array): void {
    const { findings, separator } = this;
    const ending = textAt(bytes, Math.max(0, bytes.length - ENDING_BYTES), bytes.length).replace(/[\r\n]+$/, "");
    const last = ending.slice(ending.lastIndexOf("\n") + 1);
    if (last.trim() === "" || last.replaceAll(separator, "") !== "") return;
    findings.note(
      "csv-empty-rows",
      `${findings.fileName} ends in a line with only separators, which became a row of NULLs. \`dropna(how="all")\` removes such rows.`,
    );
  }

  /** Returns the separator that the file seems to use. */
  private inspectSeparator(records: string[]): string {
    const { findings, separator } = this;
    const fit = (candidate: string): number => {
      const counts = records.map((line) => valuesOf(line, candidate).length);
      const usual = commonest(counts);
      return usual > 1 ? counts.filter((count) => count === usual).length : 0;
    };
    const current = fit(separator);
    const better = Object.keys(SEPARATOR_NAMES).find((candidate) => {
      const isInHeader = valuesOf(records[0], candidate).length > 1 && valuesOf(records[0], separator).length === 1;
      return (
        fit(candidate) > current &&
        (isInHeader ||
          (current === 0 && fit(candidate) > 2 && !this.hasHeader) ||
          this.headerIndex(records, candidate) > 0)
      );
    });
    if (!better) return separator;
    findings.note(
      "csv-separator",
      `${findings.fileName} seems to separate its values with ${SEPARATOR_NAMES[better]}, but it was cut at ` +
        `${SEPARATOR_NAMES[separator] ?? quoted(separator)}. Set ${setOption("sep", better.replace("\t", "\\t"))}.`,
    );
    return better;
  }

  /** A title has one value, or is padded with separators; the header is the first full line of words. */
  private headerIndex(records: string[], separator: string): number {
    const rows = records.map((line) => valuesOf(line, separator));
    const width = commonest(rows.map((values) => values.length));
    const filled = (values: string[]) => values.filter((value) => value.trim() !== "").length;
    const index = rows.findIndex((values) => values.length === width && filled(values) > Math.max(1, width / 2));
    if (index <= 0 || index === rows.length - 1 || rows[index].some(isNumberLike)) return 0;
    const isTitle = (values: string[]) => filled(values) < width && (this.hasHeader || values.length < width);
    return rows.slice(0, index).every(isTitle) ? index : 0;
  }

  private inspectTitle(lines: string[], records: string[], separator: string): void {
    const { findings } = this;
    const index = this.headerIndex(records, separator);
    if (index === 0) return;
    const above = this.skippedLines + lines.indexOf(records[index]);
    findings.note(
      "csv-title",
      `${findings.fileName} begins with ${quoted(records[0])}, and its column names seem to be on line ${above + 1}. ` +
        `Set ${setOption("skipRows", above)} to skip what is above them.`,
    );
  }

  private inspectHeader([first, ...rest]: string[][]): void {
    if (this.hasHeader) {
      const trims = this.options.flag("ignoreLeadingWhiteSpace") && this.options.flag("ignoreTrailingWhiteSpace");
      const padded = first.find((name) => name.trim() !== "" && name !== name.trim());
      const isTrimmed = trims || (this.options.flag("ignoreLeadingWhiteSpace") && padded === padded?.trimEnd());
      if (padded && !isTrimmed) this.notePaddedName(padded);
      this.inspectSecondLine(rest);
    } else if (!this.options.has("header") && rest.length > 0 && first.every((name) => /^\p{L}[^:]*$/u.test(name))) {
      const hasNumberColumn = first.some((_, i) => rest.every((values) => isNumberLike(values[i] ?? "")));
      if (hasNumberColumn) noteHeaderAsRow(this.findings);
    }
  }

  private inspectSecondLine([second, ...rows]: string[][]): void {
    if (rows.length < 2 || second.some(isNumberLike)) return;
    const words = second.filter(
      (value, i) => value.trim() !== "" && rows.every((values) => isNumberLike(values[i] ?? "")),
    );
    if (words.length < 2) return;
    this.findings.note(
      "csv-second-header",
      `The line below the header of ${this.findings.fileName} has ${quotedList(words)} above columns of numbers. ` +
        "It was read as a row: filter it out, or remove it from the file.",
    );
  }

  private notePaddedName(name: string): void {
    this.findings.note(
      "padded-value",
      `In ${this.findings.fileName}, the column name ${quoted(`"${name}"`)} includes a space. ` +
        "Set the options `ignoreLeadingWhiteSpace` and `ignoreTrailingWhiteSpace` to `true`.",
    );
  }
}

const isNumberLike = (value: string): boolean => /^[+-]?\d[\d.,:/ -]*$/.test(value.trim());

export function noteMixedEndings(findings: Findings): void {
  findings.note(
    "csv-mixed-line-endings",
    `${findings.fileName} has more than one kind of line ending. With \`multiLine\`, only the first kind ends a record, ` +
      "and the others became part of a value. Save the file with one kind.",
  );
}

export function noteOddQuoting(findings: Findings, kind: "doubled" | "unclosed", options: OptionSet): void {
  const { fileName } = findings;
  if (hasRootCause(findings)) return;
  if (kind === "doubled") {
    findings.note(
      "csv-doubled-quotes",
      `${fileName} writes a quote inside quotes as \`""\`, as spreadsheets do, but the reader expects \`\\"\`. ` +
        `Such values keep their quotes and can be cut in two. Set ${setOption("escape", '"')}.`,
    );
  } else if (options.flag("multiLine")) {
    findings.note(
      "csv-open-quote",
      `A quote in ${fileName} is never closed, so the rest of the file became one value.`,
    );
  } else {
    findings.note(
      "csv-open-quote",
      `A quoted value in ${fileName} runs past the end of its line, so its record was cut in two. ` +
        `Set ${setOption("multiLine", "true")}. If the value ends in a backslash, set ${setOption("escape", '"')} instead.`,
    );
  }
}
