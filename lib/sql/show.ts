/** The text that `DataFrame.show` prints. */
import type { StructType } from "./types/data-type";
import { valueToText } from "./values/text";
import type { Row } from "./values/value";

export interface ShowOptions {
  /** How many rows to print. Pass one row more than this to learn whether there are more. */
  count: number;
  /** The most characters in a cell. Zero or less keeps them all, and aligns them left. */
  truncate: number;
  vertical: boolean;
}

const MIN_WIDTH = 3;
const FULL_WIDTH =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6]/g;
const CONTROL_NAMES = new Map([..."\n\r\t\f\b\v\x07"].map((character, i) => [character, `\\${"nrtfbva"[i]}`]));

const escaped = (text: string): string =>
  text.replace(/[^ -\uffff]/g, (control) => CONTROL_NAMES.get(control) ?? control);
const widthOf = (text: string): number => text.length + (text.match(FULL_WIDTH)?.length ?? 0);
const widest = (texts: string[]): number => texts.reduce((width, text) => Math.max(width, widthOf(text)), MIN_WIDTH);
const padding = (text: string, width: number): string => " ".repeat(width - widthOf(text));

function shortened(text: string, limit: number): string {
  if (limit <= 0 || text.length <= limit) return text;
  const cut = limit < 4 ? text.slice(0, limit) : `${text.slice(0, limit - 3)}...`;
  // Java prints half of an emoji as a question mark.
  return cut.replace(/\p{Surrogate}/u, "?");
}

export function showText(schema: StructType, rows: Row[], { count, truncate, vertical }: ShowOptions): string {
  const header = schema.fields.map(({ name }) => escaped(name));
  const cells = rows
    .slice(0, count)
    .map((row) =>
      schema.fields.map(({ type }, i) =>
        shortened(escaped(row[i] === null ? "NULL" : valueToText(row[i], type, "show")), truncate),
      ),
    );
  if (vertical && cells.length === 0) return "(0 rows)";
  const lines = vertical ? records(header, cells) : grid(header, cells, truncate > 0);
  const footer = rows.length > count ? `only showing top ${count} ${count === 1 ? "row" : "rows"}` : "";
  return [...lines, footer].join("\n");
}

function grid(header: string[], cells: string[][], alignsRight: boolean): string[] {
  const widths = header.map((name, i) => widest([name, ...cells.map((row) => row[i])]));
  const rule = `+${widths.map((width) => "-".repeat(width)).join("+")}+`;
  const aligned = (text: string, i: number): string =>
    alignsRight ? padding(text, widths[i]) + text : text + padding(text, widths[i]);
  const line = (row: string[]): string => `|${row.map(aligned).join("|")}|`;
  return [rule, line(header), rule, ...cells.map(line), rule];
}

function records(header: string[], cells: string[][]): string[] {
  const [nameWidth, valueWidth] = [widest(header), widest(cells.flat())];
  return cells.flatMap((row, number) => [
    `-RECORD ${number}`.padEnd(nameWidth + valueWidth + 5, "-"),
    ...row.map((text, i) => ` ${header[i]}${padding(header[i], nameWidth)} | ${text}${padding(text, valueWidth)} `),
  ]);
}
