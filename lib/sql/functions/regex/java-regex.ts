/** Matching, replacing and splitting as `java.util.regex` does. */
import { notSupported, SparkError } from "@/lib/common/errors";
import { runtimeError } from "../declare/errors";
import { remembered } from "../declare/javascript";
import { groupsOf, type Groups } from "./groups";
import { translateRegex } from "./translate";

export interface JavaRegex {
  /** Has the global flag. */
  expression: RegExp;
  groupCount: number;
  groups: Groups;
  /** The one text that it matches, when it is only characters that stand for themselves. */
  text?: string;
  /** For DuckDB, when it finds the same first match and groups there. */
  re2?: string;
  /** Whether DuckDB also finds the same run of whole matches. */
  isPlain: boolean;
}

const PLAIN_TEXT = /^(?:[^\\^$.*+?()[\]{}|]|\\[^a-zA-Z\d\s])+$/;
const BAD_PATTERN = "INVALID_PARAMETER_VALUE.PATTERN";

export const javaRegex = remembered((pattern): JavaRegex => {
  try {
    const { source, hasAnchor } = translateRegex(pattern, false);
    const forRe2 = translateRegex(pattern, true);
    const groups = groupsOf(source);
    const groupCount = groups.numbers.length - 1;
    const expression = new RegExp(
      source.replace(/\\(\d)/g, (_, group) => `\\${groups.numbers[group]}`),
      "gv",
    );
    const isPlain = forRe2.suitsRe2 && !hasAnchor && "".search(expression) < 0;
    const text = PLAIN_TEXT.test(pattern) ? pattern.replace(/\\(.)/g, "$1") : undefined;
    return { expression, groupCount, text, groups, re2: forRe2.suitsRe2 ? forRe2.source : undefined, isPlain };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw runtimeError(BAD_PATTERN, `The value of parameter(s) \`regexp\` is invalid: '${pattern}'.`);
  }
});

const HIGH_SURROGATE = /[\ud800-\udbff]/;

export function* matchesOf(text: string, pattern: string): Iterable<RegExpExecArray> {
  const { expression } = javaRegex(pattern);
  for (const match of text.matchAll(expression)) {
    yield match;
    if (match[0] !== "" || !HIGH_SURROGATE.test(text[match.index] ?? "")) continue;
    // After an empty match Java moves on by half of a surrogate pair, and JavaScript by the whole.
    const middle = new RegExp(expression, "vy");
    middle.lastIndex = match.index + 1;
    const inside = middle.exec(`${text.slice(0, match.index)}\ufffd\ufffd${text.slice(match.index + 2)}`);
    if (inside?.[0] === "") yield inside;
  }
}

/** Java writes half of a surrogate pair as a question mark. */
export const withoutHalfPairs = (text: string): string => text.replace(/\p{Surrogate}/gu, "?");

export function groupOf(match: RegExpExecArray, index: number, { groups, groupCount }: JavaRegex): string {
  if (index < 0 || index > groupCount) {
    const text = `The value of parameter(s) \`idx\` is invalid: Expects group index between 0 and ${groupCount}, but got ${index}.`;
    throw runtimeError("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", text);
  }
  const text: string | undefined = match[groups.numbers[index]];
  if (text === undefined ? groups.forgotten.has(index) : text !== "" && groups.emptied.has(index)) {
    throw notSupported("the text of a group that a repetition around it may skip or leave empty");
  }
  return text ?? "";
}

export type ReplacementPart = { text: string } | { group: number | string };

/** Undefined when the replacement is malformed or names a group by a number that is too high. */
export function parseReplacement(replacement: string, groupCount: number): ReplacementPart[] | undefined {
  const parts: ReplacementPart[] = [];
  for (const [piece, escaped, name, digits] of replacement.matchAll(/\\([^])|\$\{(\w+)\}|\$(\d+)|[^\\$]+|[^]/g)) {
    if (piece === "$" || piece === "\\" || Number(digits?.[0]) > groupCount) return undefined;
    if (digits === undefined) parts.push(name === undefined ? { text: escaped ?? piece } : { group: name });
    else {
      let length = digits.length;
      while (Number(digits.slice(0, length)) > groupCount) length--;
      parts.push({ group: Number(digits.slice(0, length)) }, { text: digits.slice(length) });
    }
  }
  return parts;
}

/** `position` counts from 1. */
export function replaceAll(text: string, pattern: string, replacement: string, position: number): string {
  const regex = javaRegex(pattern);
  if (position > 1 && position > text.length) return text;
  const parts = parseReplacement(replacement, regex.groupCount);
  const subject = text.slice(position - 1);
  let [result, end] = [text.slice(0, position - 1), 0];
  for (const match of matchesOf(subject, pattern)) {
    result += subject.slice(end, match.index);
    end = match.index + match[0].length;
    const filled = parts?.map((part) => fill(part, match, regex));
    if (!filled || filled.includes(undefined)) {
      const call = `source = "${text}", pattern = "${pattern}", replacement = "${replacement}" and position = ${position}`;
      throw runtimeError("INVALID_REGEXP_REPLACE", `Could not perform regexp_replace for ${call}.`);
    }
    result += filled.join("");
  }
  return withoutHalfPairs(result + subject.slice(end));
}

function fill(part: ReplacementPart, match: RegExpExecArray, regex: JavaRegex): string | undefined {
  if ("text" in part) return part.text;
  const index = typeof part.group === "number" ? part.group : regex.groups.named.get(part.group);
  return index === undefined ? undefined : groupOf(match, index, regex);
}

function charactersOf(text: string, limit: number): string[] {
  const characters = text === "" ? [""] : [...text];
  if (limit <= 0 || limit >= characters.length) return characters;
  return [...characters.slice(0, limit - 1), characters.slice(limit - 1).join("")];
}

/** Spark leaves a bad separator to Java, whose error has no condition. */
function requireSeparator(pattern: string): void {
  try {
    javaRegex(pattern);
  } catch (error) {
    if (!(error instanceof SparkError) || error.condition !== BAD_PATTERN) throw error;
    throw runtimeError("INVALID_ARGUMENT", `The separator '${pattern}' is not a valid regular expression.`);
  }
}

export function splitText(text: string, pattern: string, limit: number): string[] {
  if (pattern === "") return charactersOf(text, limit);
  requireSeparator(pattern);
  const pieces: string[] = [];
  let end = 0;
  for (const match of matchesOf(text, pattern)) {
    if (pieces.length === limit - 1) break;
    if (match.index === 0 && match[0] === "") continue;
    pieces.push(text.slice(end, match.index));
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)].map(withoutHalfPairs);
}
