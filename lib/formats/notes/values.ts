/** Notes about values that are written in a way that the reader was not told to expect. */
import { isNumeric, type Field } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Findings } from "../findings";
import type { RowSink } from "../row-sink";
import { decimalTypeOf } from "../values/infer-value";
import type { DecimalMarks } from "../values/numbers";
import type { OddValueWatcher } from "../values/parser";
import { hasRootCause } from "./columns";
import { quoted, setOption } from "./wording";

const DECIMAL_COMMA = /^[+-]?(?:\d+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}),\d+|\d{1,3}(?:\.\d{3})+,\d+)$/;
const THOUSANDS = /^[+-]?\d{1,3}(?:,\d{3})+(?:\.\d+)?$/;
const DECORATED_NUMBER = /^[(+\-−]?\p{Sc}?\s?[-−]?\d[\d.,'’\s]*(?:\p{Sc}|%|\)|-)?$/u;
const NULL_WORD = /^(?:null|n\/?a|none|nil|#n\/a|\\n|-)$/i;
const NUMERIC_DATE = /^(\d{1,4})([/.-])(\d{1,2})\2(\d{2,4})(?:([ T])(\d\d?):\d\d(:\d\d)?( [AP]M)?)?$/;
const NAMED_MONTHS: [RegExp, string][] = [
  [/^\d\d?-[A-Z][a-z]{2}-\d{4}$/i, "d-MMM-yyyy"],
  [/^\d\d?-[A-Z][a-z]{2}-\d\d$/i, "d-MMM-yy"],
  [/^\d\d? [A-Z][a-z]{2} \d{4}$/i, "d MMM yyyy"],
  [/^\d\d? [A-Z][a-z]{3,8} \d{4}$/i, "d MMMM yyyy"],
  [/^[A-Z][a-z]{2} \d\d?, \d{4}$/i, "MMM d, yyyy"],
  [/^[A-Z][a-z]{3,8} \d\d?, \d{4}$/i, "MMMM d, yyyy"],
];

/** The patterns that could read `text` as a date: two when day and month could be either way round. */
function datePatterns(text: string): string[] {
  const match = NUMERIC_DATE.exec(text);
  if (!match) return NAMED_MONTHS.filter(([shape]) => shape.test(text)).map(([, pattern]) => pattern);
  const [, first, mark, second, third, divider, hour, seconds, halfDay] = match;
  const clock = `${halfDay ? "h" : "H"}:mm${seconds ? ":ss" : ""}${halfDay ? " a" : ""}`;
  const time = hour ? `${divider === "T" ? "'T'" : " "}${clock}` : "";
  const year = "y".repeat(third.length);
  const orders =
    first.length === 4
      ? [mark !== "-" && ["yyyy", "M", "d"]]
      : [Number(second) <= 12 && ["d", "M", year], Number(first) <= 12 && mark !== "." && ["M", "d", year]];
  return third.length === 3 || (mark === "." && first.length < 4 && third.length < 4)
    ? []
    : orders.filter((order) => order !== false).map((order) => order.join(mark) + time);
}

function dateAdvice(text: string, isTimestamp: boolean): string | undefined {
  const [pattern, monthFirst] = datePatterns(text);
  if (!pattern) return undefined;
  const option = isTimestamp || pattern.includes("mm") ? "timestampFormat" : "dateFormat";
  const choice = monthFirst ? ` if the day comes first, or to \`${monthFirst}\` if the month does` : "";
  return `Dates are expected as \`yyyy-MM-dd\`. Set ${setOption(option, pattern)}${choice}.`;
}

const CLEAN_ADVICE = "No option reads such a number: load it as STRING and clean it with `regexp_replace`.";
const COMMA_ADVICE = `For a decimal comma, declare the column as DECIMAL and set ${setOption("locale", "de-DE")}.`;

function numberAdvice(text: string): [id: string, advice: string] | undefined {
  if (DECIMAL_COMMA.test(text)) return ["decimal-comma", COMMA_ADVICE];
  if (THOUSANDS.test(text)) return ["thousands-mark", "Only a DECIMAL column accepts commas between thousands."];
  if (/^\s|\s$/.test(text) && /^[+-]?[\d.]+$/.test(text.trim())) {
    const advice = "Set the options `ignoreLeadingWhiteSpace` and `ignoreTrailingWhiteSpace` to `true`.";
    return ["padded-value", `It has spaces around it. ${advice}`];
  }
  if (!DECORATED_NUMBER.test(text) || /^[+-]?[\d.]+$/.test(text)) return undefined;
  return ["decorated-number", CLEAN_ADVICE];
}

/** Watches one column for values that were stored, but probably not as they were meant. */
export function oddValueWatcher(findings: Findings, path: string[], marks: DecimalMarks): OddValueWatcher {
  const column = path.join(".");
  return {
    decimal(text, value) {
      noteGroupedDecimal(findings, column, text, marks);
      if (findings.watchesDrift) findings.mismatch(path, decimalTypeOf(value));
    },
    farDate(text) {
      findings.note(
        "date-as-number",
        `In ${findings.fileName}, ${quoted(text)} in ${quoted(column)} was read as a year. If it is a spreadsheet's day ` +
          "number, load it as INT and use `date_add('1899-12-30', …)`.",
      );
    },
  };
}

/** A DECIMAL column drops group marks wherever they stand, and says nothing. */
function noteGroupedDecimal(findings: Findings, column: string, text: string, marks: DecimalMarks): void {
  if (findings.has("decimal-comma") || marks.group !== "," || !DECIMAL_COMMA.test(text)) return;
  findings.note(
    "decimal-comma",
    `In ${findings.fileName}, ${quoted(text)} in ${quoted(column)} was read as ${text.replace(",", "")}: ` +
      `the comma was taken for a thousands mark. ${COMMA_ADVICE}`,
  );
}

/** For the value that made inference give up and choose STRING. */
export function noteUntypedValue(findings: Findings, column: string, text: string, wasTyped = false): void {
  const cause = `${quoted(column)} was inferred as STRING because of ${quoted(text)} in ${findings.fileName}.`;
  const date = dateAdvice(text, false);
  if (date) findings.note("date-format", `${cause} ${date}`);
  else if (DECIMAL_COMMA.test(text)) findings.note("decimal-comma", `${cause} ${COMMA_ADVICE}`);
  else if (THOUSANDS.test(text) || /^\p{Sc}\d|^[\d.,]+ ?\p{Sc}$/u.test(text))
    findings.note("decorated-number", `${cause} ${numberAdvice(text)?.[1] ?? CLEAN_ADVICE}`);
  else if (wasTyped && NULL_WORD.test(text)) findings.note("null-word", `${cause} ${nullAdvice(text)}`);
  else if (wasTyped && !hasRootCause(findings))
    findings.note("inferred-as-string", `${cause} The values before it had a narrower type.`);
}

const nullAdvice = (text: string): string => `If it means a missing value, set ${setOption("nullValue", text)}.`;

/** So many bad values of a column are looked at for a cause. */
const WATCHED_VALUES = 50;

/** Explains the first values that do not fit one column. */
export class BadValueWatcher {
  isWatching = true;
  private seen = 0;

  constructor(
    private readonly findings: Findings,
    private readonly column: Pick<Field, "name" | "type">,
    private readonly sink: RowSink,
  ) {}

  /** `isJsonString` is undefined for CSV, where every value is text. */
  see(text: string, isJsonString?: boolean): void {
    const { findings, sink } = this;
    const { name, type } = this.column;
    this.isWatching = ++this.seen < WATCHED_VALUES;
    const misfit = `In ${findings.fileName}, ${quoted(text)} does not fit the ${sqlTypeName(type)} column ${quoted(name)}.`;
    const cause = this.causeOf(text, isJsonString);
    if (hasRootCause(findings)) return;
    if (cause) {
      findings.note(cause[0], `${misfit} ${cause[1]}`);
    } else if (sink.losesMalformed && !sink.layout.rescues && !findings.has("header-as-row")) {
      const advice = `To keep such values, set ${setOption("rescuedDataColumn", "_rescued_data")}.`;
      findings.note("values-became-null", `${misfit} It became NULL, and Databricks would not say so. ${advice}`);
    }
  }

  private causeOf(text: string, isJsonString?: boolean): [id: string, advice: string] | undefined {
    const { type } = this.column;
    if (isJsonString === undefined && NULL_WORD.test(text) && !this.sink.layout.rescues) {
      return ["null-word", nullAdvice(text)];
    }
    if (type.kind === "date" || type.kind === "timestamp") {
      const advice = dateAdvice(text, type.kind === "timestamp");
      return advice ? ["date-format", advice] : undefined;
    }
    if (!isNumeric(type)) return undefined;
    if (isJsonString && /^-?\d+(\.\d+)?$/.test(text) && type.kind !== "decimal") {
      return ["quoted-number", "It is in quotes, so it is a string. Declare the column as STRING and cast it."];
    }
    return numberAdvice(text);
  }
}
