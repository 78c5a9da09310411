/** LIKE and regular expressions. A literal pattern runs in DuckDB when it means the same there. */
import { sparkError } from "@/lib/common/errors";
import { sqlString } from "../../runtime/literal";
import { arrayOf, BOOLEAN, INT, mapOf, STRING } from "../../types/data-type";
import { constantNumber, hasLiteralPattern, literalText } from "../declare/arguments";
import { family, labelledAs, type Call, type Rule, type Writer } from "../declare/define";
import { argumentOutOfRange } from "../declare/errors";
import { ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { asInt, entrySql, mapList, when } from "../declare/sql";
import {
  groupOf,
  javaRegex,
  matchesOf,
  parseReplacement,
  replaceAll,
  splitText,
  type JavaRegex,
} from "../regex/java-regex";
import { lowerCase } from "./basic";

const define = family("string");

const finds = inJavaScript(
  ["string", "string"],
  "boolean",
  (text, pattern) => text.search(javaRegex(pattern).expression) >= 0,
);
const firstGroup = inJavaScript(["string", "string", "int"], "string", (text, pattern, index) => {
  const [match] = matchesOf(text, pattern);
  return match ? groupOf(match, index, javaRegex(pattern)) : "";
});
const everyGroup = inJavaScript(["string", "string", "int"], "strings", (text, pattern, index) =>
  Array.from(matchesOf(text, pattern), (match) => groupOf(match, index, javaRegex(pattern))),
);
const firstPosition = inJavaScript(
  ["string", "string", "int"],
  "int",
  (text, pattern) => text.search(javaRegex(pattern).expression) + 1,
);
const replaced = inJavaScript(["string", "string", "string", "int"], "string", replaceAll);
const pieces = inJavaScript(["string", "string", "int"], "strings", splitText);

/** A bad pattern gives undefined here, and fails when a row meets it. */
function literalRegex(call: Call, index = 1): JavaRegex | undefined {
  const pattern = literalText(call, index);
  try {
    return pattern === undefined ? undefined : javaRegex(pattern);
  } catch {
    return undefined;
  }
}

const literalNumber = (call: Call, index: number): number | null =>
  call.args[index].isLiteral ? constantNumber(call, index) : null;

/** DuckDB's spelling of a replacement, where it has one. */
function re2Replacement(call: Call, { groupCount }: JavaRegex): string | undefined {
  const replacement = literalText(call, 2);
  const parts = replacement === undefined || groupCount > 9 ? undefined : parseReplacement(replacement, groupCount);
  if (!parts || parts.some((part) => "group" in part && typeof part.group === "string")) return undefined;
  return parts.map((part) => ("text" in part ? part.text.replaceAll("\\", "\\\\") : `\\${part.group}`)).join("");
}

function splitSql(text: string, pattern: string, regex: JavaRegex | undefined, limit: number | string): string {
  if (!regex?.re2 || !regex.isPlain || !(Number(limit) <= 0)) return pieces(text, pattern, limit);
  if (regex.text) return `string_split(${text}, ${sqlString(regex.text)})`;
  return `string_split_regex(${text}, ${sqlString(regex.re2)})`;
}

function checkLikePattern(pattern: string, escape: string): string {
  const characters = [...pattern];
  for (let i = characters.indexOf(escape); i >= 0; i = characters.indexOf(escape, i + 2)) {
    const next = characters.at(i + 1);
    if (next === "_" || next === "%" || next === escape) continue;
    const [subclass, reason] = next
      ? ["ESC_IN_THE_MIDDLE", `precede '${next}'`]
      : ["ESC_AT_THE_END", "end the pattern"];
    const text = `The format is invalid: '${pattern}'. The escape character is not allowed to ${reason}.`;
    throw sparkError(`INVALID_FORMAT.${subclass}`, text, { sqlState: "42601" });
  }
  return pattern;
}

const checkedLikePattern = inJavaScript(["string", "string"], "string", checkLikePattern);

function likeSql([text, pattern]: string[], writer: Writer): string {
  const escape = writer.args.length > 2 ? (literalText(writer, 2) ?? "") : "\\";
  if ([...escape].length !== 1) {
    throw sparkError("INVALID_ESCAPE_CHAR", "`EscapeChar` should be a string literal of length one.", {
      sqlState: "42604",
    });
  }
  if (literalText(writer, 1)?.includes(escape) === false) return `(${text} LIKE ${pattern})`;
  return `like_escape(${text}, ${checkedLikePattern(pattern, sqlString(escape))}, ${sqlString(escape)})`;
}

const REGEX_TEST: Rule = {
  takesAnyValue: hasLiteralPattern,
  takes: [STRING],
  returns: BOOLEAN,
  label: (labels, { name }) => labelledAs(name.toUpperCase())(labels),
  sql: ([text, pattern], writer) => {
    const re2 = literalRegex(writer)?.re2;
    return re2 === undefined ? finds(text, pattern) : `regexp_matches(${text}, ${sqlString(re2)})`;
  },
};

export const MATCHING_FUNCTIONS = [
  define("like(str, pattern, escapeChar?)", "Whether text fits a pattern with `%` and `_`.", {
    takesAnyValue: hasLiteralPattern,
    takes: [STRING],
    returns: BOOLEAN,
    label: ([text, pattern, escape = "\\"]) => `${text} LIKE ${pattern}${escape === "\\" ? "" : ` ESCAPE '${escape}'`}`,
    sql: likeSql,
  }),
  define("ilike(str, pattern, escapeChar?)", "LIKE, ignoring case.", {
    takesAnyValue: hasLiteralPattern,
    takes: [STRING],
    returns: BOOLEAN,
    label: (labels) => labelledAs("ilike")(labels.slice(0, 2)),
    sql: (args, writer) => likeSql(args.map(lowerCase), writer),
  }),
  define("rlike(str, regexp)", "Whether a Java regular expression is found in the text.", {
    ...REGEX_TEST,
    aliases: ["regexp", "regexp_like"],
  }),
  define("regexp_extract(str, 'pattern, 'idx?)", "A group of the first match, or an empty string.", {
    takesAnyValue: hasLiteralPattern,
    takes: [STRING, STRING, INT],
    defaults: [1],
    returns: STRING,
    sql: ([text, pattern, index], writer) => {
      const [regex, group] = [literalRegex(writer), literalNumber(writer, 2) ?? -1];
      const isQuick = regex?.re2 && group >= (regex.isPlain ? 0 : 1) && group <= Math.min(9, regex.groupCount);
      return isQuick
        ? `regexp_extract(${text}, ${sqlString(regex.re2 ?? "")}, ${group})`
        : firstGroup(text, pattern, index);
    },
  }),
  define("regexp_extract_all(str, regexp, idx?)", "A group of every match.", {
    takes: [STRING, STRING, INT],
    defaults: [1],
    returns: arrayOf(STRING),
    sql: (args) => everyGroup(...args),
  }),
  define(
    "regexp_replace(string, 'pattern, 'replacement, position?)",
    "Replaces every match; `$1` stands for a group.",
    {
      takesAnyValue: hasLiteralPattern,
      takes: [STRING, STRING, STRING, INT],
      defaults: [1],
      form: (call) => {
        const position = constantNumber(call, 3);
        if (position !== null && position < 1) {
          throw argumentOutOfRange(call, "`position`", position);
        }
        const regex = literalRegex(call);
        const rewrite = regex?.isPlain && position === 1 ? re2Replacement(call, regex) : undefined;
        return {
          returns: STRING,
          sql: (args) =>
            regex?.re2 && rewrite !== undefined
              ? `regexp_replace(${args[0]}, ${sqlString(regex.re2)}, ${sqlString(rewrite)}, 'g')`
              : replaced(...args),
        };
      },
    },
  ),
  define("regexp_count(str, regexp)", "How many matches there are.", {
    takes: [STRING],
    returns: INT,
    sql: (args) => asInt(`len(${everyGroup(...args, 0)})`),
  }),
  define("regexp_substr(str, regexp)", "The first match, or null.", {
    takes: [STRING],
    returns: STRING,
    nullable: true,
    sql: (args, { emit }) => share(emit, [firstGroup(...args, 0)], (match) => when(`${match} <> ''`, match)),
  }),
  define("regexp_instr(str, regexp, idx?)", "Where the first match starts, from 1, or 0.", {
    takes: [STRING, STRING, INT],
    defaults: [0],
    returns: INT,
    sql: (args) => firstPosition(...args),
  }),
  define("split(str, 'pattern, limit?)", "Splits text around the matches of a regular expression.", {
    takesAnyValue: hasLiteralPattern,
    takes: [STRING, STRING, INT],
    defaults: [-1],
    returns: arrayOf(STRING, false),
    sql: ([text, pattern, limit], writer) =>
      splitSql(text, pattern, literalRegex(writer), literalNumber(writer, 2) ?? limit),
  }),
  define(
    "str_to_map(text, pairDelim?, keyValueDelim?)",
    "Splits text into pairs, and each pair into a key and a value.",
    {
      takes: [ONLY_STRING],
      defaults: [",", ":"],
      returns: mapOf(STRING, STRING),
      sql: ([text, between, within], writer) => {
        const pairs = mapList(writer.emit, splitSql(text, between, literalRegex(writer), -1), (pair) =>
          pieces(pair, within, 2),
        );
        const entries = mapList(writer.emit, pairs, (pair) => entrySql(`${pair}[1]`, `${pair}[2]`));
        return when(`${within} IS NOT NULL`, `map_from_entries(${entries})`);
      },
    },
  ),
];
