import { toEpochDays, weekdayOf, type CivilTime } from "../calendar";
import { zeroPad } from "../datetime";
import { DAY_NAMES, MONTH_NAMES, type FieldToken, type PatternToken } from "./tokens";

const ORDINALS = ["1st", "2nd", "3rd", "4th"];

export function formatTokens(tokens: PatternToken[], time: CivilTime, hasEra: boolean): string {
  let text = "";
  for (const token of tokens) {
    if (token.kind === "text") text += token.text;
    else if (token.kind === "optional") text += formatTokens(token.tokens, time, hasEra);
    else text += formatField(token, time, hasEra);
  }
  return text;
}

function formatField({ letter, count }: FieldToken, time: CivilTime, hasEra: boolean): string {
  const name = (full: string): string => (count === 4 ? full : full.slice(0, 3));
  switch (letter) {
    case "G":
      if (count === 4) return time.year > 0 ? "Anno Domini" : "Before Christ";
      return time.year > 0 ? "AD" : "BC";
    case "y":
      return formatYear(hasEra && time.year < 1 ? 1 - time.year : time.year, count);
    case "M":
    case "L":
      return count > 2 ? name(MONTH_NAMES[time.month - 1]) : zeroPad(time.month, count);
    case "Q":
    case "q": {
      const quarter = Math.ceil(time.month / 3);
      if (count === 4) return `${ORDINALS[quarter - 1]} quarter`;
      return count === 3 ? `Q${quarter}` : zeroPad(quarter, count);
    }
    case "E":
      return name(DAY_NAMES[weekdayOf(time.days)]);
    case "a":
      return time.hour < 12 ? "AM" : "PM";
    case "S":
      return zeroPad(time.micro, 6).padEnd(count, "0").slice(0, count);
    default:
      return "VzOXxZ".includes(letter) ? formatUtc(letter, count) : zeroPad(numberOf(letter, time), count);
  }
}

function formatYear(year: number, count: number): string {
  if (count === 2) return zeroPad(Math.abs(year) % 100);
  const digits = zeroPad(Math.abs(year), count);
  return (year < 0 ? "-" : count >= 4 && digits.length > count ? "+" : "") + digits;
}

function numberOf(letter: string, time: CivilTime): number {
  switch (letter) {
    case "D":
      return time.days - toEpochDays(time.year, 1, 0);
    case "d":
      return time.day;
    case "F":
      return ((time.day - 1) % 7) + 1;
    case "H":
      return time.hour;
    case "k":
      return time.hour || 24;
    case "K":
      return time.hour % 12;
    case "h":
      return time.hour % 12 || 12;
    case "m":
      return time.minute;
    default:
      return time.second;
  }
}

function formatUtc(letter: string, count: number): string {
  if (letter === "V") return "UTC";
  if (letter === "z") return count === 4 ? "Coordinated Universal Time" : "UTC";
  if (letter === "x") return ["+00", "+0000", "+00:00", "+0000", "+00:00"][count - 1];
  if (letter === "Z") return ["+0000", "+0000", "+0000", "GMT", "Z"][count - 1];
  return letter === "O" ? "GMT" : "Z";
}
