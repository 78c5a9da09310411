/** CSV for spreadsheets, in which no one's text can become a formula. */
import type { TableData } from "@/lib/sql/table-data";
import { displayText } from "./value-text";

const BYTE_ORDER_MARK = "\uFEFF";
const PLAIN_NUMBER = /^[+-]?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** The mark at the start makes Excel read accents as UTF-8. Null is an empty field. */
export function spreadsheetCsv(rows: (string | null)[][]): string {
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(csvField).join(",")}\r\n`).join("");
}

export function tableToCsv({ schema: { fields }, rows }: TableData): string {
  const texts = rows.map((row) => row.map((value, i) => (value === null ? null : displayText(value, fields[i].type))));
  return spreadsheetCsv([fields.map(({ name }) => name), ...texts]);
}

function csvField(text: string | null): string {
  if (text === null) return "";
  const couldBeFormula = /^(\s*[=+\-@]|[\t\r])/.test(text) && !PLAIN_NUMBER.test(text);
  const safe = couldBeFormula ? `'${text}` : text;
  return safe === "" || /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
