/** Printed text, made fit for a page. */
import { countOf } from "@/lib/common/text";

/** Laying out more than this at each end would make a printing loop stutter the page. */
const KEPT_CHARACTERS = 10_000;

/** Long text with its middle left out. */
export function shorten(text: string): string {
  if (text.length <= 3 * KEPT_CHARACTERS) return text;
  const head = text.slice(0, KEPT_CHARACTERS).replace(/\n[^\n]{0,500}$/, "");
  const tail = text.slice(-KEPT_CHARACTERS).replace(/^[^\n]{0,500}\n/, "");
  return `${head}\n\n[${countOf(text.length - head.length - tail.length, "character")} not shown]\n\n${tail}`;
}

// eslint-disable-next-line no-control-regex -- a colour code begins with the escape character
const COLOUR_CODE = /\u001b\[[\d;]*[A-Za-z]/g;

/** Drops colour codes, and lets a carriage return start its line again, as progress counters expect. */
export function withTerminalCodesApplied(text: string): string {
  const lines = text.replace(COLOUR_CODE, "").split("\n");
  return lines.map((line) => line.split("\r").findLast((part) => part !== "") ?? "").join("\n");
}
