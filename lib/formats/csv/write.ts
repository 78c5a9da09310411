import { notSupported } from "@/lib/common/errors";
import { isNested, type StructType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Row } from "@/lib/sql/values/value";
import type { OptionSet } from "../options";
import { scalarWriter } from "../values/write-value";
import { separatorOf } from "./dialect";

/** Writes the values of one line. Null stands for a null value. */
function lineWriter(options: OptionSet): (texts: (string | null)[]) => string {
  const separator = separatorOf(options);
  const [quote, escape] = [options.text("quote") || "\0", options.text("escape") || "\0"];
  const [nullValue = "", emptyValue = ""] = [options.text("nullValue"), options.text("emptyValue")];
  const [trimsStart, trimsEnd] = [options.flag("ignoreLeadingWhiteSpace"), options.flag("ignoreTrailingWhiteSpace")];
  const [quotesAll, quotesQuotes] = [options.flag("quoteAll"), options.flag("escapeQuotes")];

  const write = (value: string | null, position: number): string => {
    if (value === null) return quotesAll ? quote + nullValue + quote : nullValue;
    let [start, end] = [0, value.length];
    while (trimsStart && start < end && value[start] <= " ") start++;
    while (trimsEnd && start < end && value[end - 1] <= " ") end--;
    const text = value.slice(start, end);
    if (text === "") return quotesAll && emptyValue !== quote + quote ? quote + emptyValue + quote : emptyValue;
    const needsQuotes =
      quotesAll ||
      text.includes(separator) ||
      /[\r\n]/.test(text) ||
      (quotesQuotes ? text.includes(quote) : text.startsWith(quote)) ||
      (position === 0 && text.startsWith("#"));
    if (!needsQuotes) return text;
    const escaped = escape === quote ? text : text.replaceAll(escape, () => escape + escape);
    return quote + escaped.replaceAll(quote, () => escape + quote) + quote;
  };
  return (texts) => {
    let line = write(texts[0], 0);
    for (let position = 1; position < texts.length; position++) line += separator + write(texts[position], position);
    return line;
  };
}

export const csvHeader = ({ fields }: StructType, options: OptionSet): string =>
  lineWriter(options)(fields.map(({ name }) => name));

export function csvWriter({ fields }: StructType, options: OptionSet): (row: Row) => string {
  const nested = fields.find(({ type }) => isNested(type));
  if (nested) throw notSupported(`writing ${sqlTypeName(nested.type)} as CSV`, "Convert it with to_json first.");
  const writeLine = lineWriter(options);
  const writers = fields.map(({ type }) => scalarWriter(type, options));
  return (row) => writeLine(row.map((value, i) => (value === null ? null : writers[i](value))));
}
