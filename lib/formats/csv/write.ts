import { notSupported } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { isNested, STRING, structOf, type StructType } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Row } from "@/lib/sql/values/value";
import { SPACE } from "../bytes";
import type { OptionSet } from "../options";
import { asText, scalarWriter, type Writer } from "../values/write-value";
import { separatorOf } from "./dialect";

/** How a value's text stands in a line. Null stands for a null value. */
function quoter(options: OptionSet): (text: string | null, position: number) => string {
  const separator = separatorOf(options);
  const [quote, escape] = [options.text("quote") || "\0", options.text("escape") || "\0"];
  const [nullValue = "", emptyValue = ""] = [options.text("nullValue"), options.text("emptyValue")];
  const [trimsStart, trimsEnd] = [options.flag("ignoreLeadingWhiteSpace"), options.flag("ignoreTrailingWhiteSpace")];
  const [quotesAll, quotesQuotes] = [options.flag("quoteAll"), options.flag("escapeQuotes")];

  return (value, position) => {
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
}

/** Whether `quoter` might change the text in `bytes[start, end)`. Most values need not be made a string for it. */
function mayNeedQuoter(options: OptionSet): (bytes: Uint8Array, start: number, end: number) => boolean {
  if (options.flag("quoteAll")) return () => true;
  const isMark = new Uint8Array(256);
  for (const mark of [separatorOf(options), options.text("quote") || "\0", "\r", "\n", "#"])
    isMark[encodeText(mark)[0]] = 1;
  return (bytes, start, end) => {
    for (let at = start; at < end; at++) if (isMark[bytes[at]] === 1) return true;
    return start === end || bytes[start] <= SPACE || bytes[end - 1] <= SPACE;
  };
}

export function csvBytesWriter({ fields }: StructType, options: OptionSet): Writer<Row> {
  const nested = fields.find(({ type }) => isNested(type));
  if (nested) throw notSupported(`writing ${sqlTypeName(nested.type)} as CSV`, "Convert it with to_json first.");
  const [quoted, isDoubtful, separator] = [quoter(options), mayNeedQuoter(options), encodeText(separatorOf(options))];
  const writers = fields.map(({ type }) => scalarWriter(type, options));
  return (row, out) => {
    for (let position = 0; position < writers.length; position++) {
      if (position > 0) out.pushRange(separator);
      const start = out.length;
      if (row[position] === null) {
        out.pushText(quoted(null, position));
      } else {
        writers[position](row[position], out);
        if (isDoubtful(out.bytes, start, out.length)) out.pushText(quoted(out.popText(start), position));
      }
    }
  };
}

export const csvWriter = (schema: StructType, options: OptionSet): ((row: Row) => string) =>
  asText(csvBytesWriter(schema, options));

export const csvHeader = ({ fields }: StructType, options: OptionSet): string =>
  csvWriter(structOf(fields.map((each) => ({ ...each, type: STRING }))), options)(fields.map(({ name }) => name));
