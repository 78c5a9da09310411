/** Finding, cutting and replacing parts of text. Positions count characters from 1. */
import { distance } from "fastest-levenshtein";
import { BINARY, BOOLEAN, INT, STRING, type DataType } from "../../types/data-type";
import { literalText } from "../declare/arguments";
import { family, firstType, type Rule } from "../declare/define";
import { differentTypes, raise, zeroIndex } from "../declare/errors";
import { inJavaScript } from "../declare/javascript";
import { asInt, asLong, choose, native, unlessNull, when } from "../declare/sql";
import { outOfBounds } from "../extract";
import { lengthOf, TEXT_OR_BYTES } from "./basic";

const define = family("string");

const MAX_INT = 2 ** 31 - 1;

/** A negative position counts from the end, and may lie before the start. */
function substring(value: string, position: string, count: string, type: DataType): string {
  const start = choose(
    [
      [`${position} > 0`, `${asLong(position)} - 1`],
      [`${position} < 0`, `${lengthOf(value, type)} + ${position}`],
    ],
    position,
  );
  const first = when(`${start} < 0`, "0", start);
  const size = `${count} - (${first} - ${start})`;
  const taken = when(`${size} < 0`, "0", size);
  if (type.kind !== "binary") return `substring(${value}, ${first} + 1, ${taken})`;
  return `array_slice(${value}, ${first} + 1, ${first} + ${taken})`;
}

const located: Rule = {
  takesAnyValue: true,
  takes: [STRING, STRING, INT],
  defaults: [1],
  returns: INT,
  nullable: ({ args }) => args[0].nullable || args[1].nullable,
  sql: ([sought, text, start]) => {
    const found = `instr(substring(${text}, ${start}), ${sought})`;
    const position = choose(
      [
        [`${start} < 1 OR ${found} = 0`, "0"],
        [`${sought} = ''`, "1"],
      ],
      `${found} + ${start} - 1`,
    );
    return asInt(when(`${start} IS NULL`, "0", unlessNull([sought, text], position)));
  },
};

const holding = (name: string): Rule => ({
  takesAnyValue: true,
  takes: [TEXT_OR_BYTES],
  form: ({ types }) => {
    if (types.some(({ kind }) => kind !== "binary"))
      return { inputs: [STRING, STRING], returns: BOOLEAN, sql: native(name) };
    const spaced = (bytes: string): string => `regexp_replace(hex(${bytes}), '..', '\\0 ', 'g')`;
    return { returns: BOOLEAN, nullable: true, sql: (args) => native(name)(args.map(spaced)) };
  },
});

const beforeDelimiter = inJavaScript(["string", "string", "int"], "string", (text, delimiter, count) => {
  if (delimiter === "" || count === 0) return "";
  let at = count > 0 ? -1 : text.length - delimiter.length + 1;
  for (let left = Math.abs(count); left > 0; left--) {
    at = count > 0 ? text.indexOf(delimiter, at + 1) : at === 0 ? -1 : text.lastIndexOf(delimiter, at - 1);
    if (at < 0) return text;
  }
  return count > 0 ? text.slice(0, at) : text.slice(at + delimiter.length);
});

const translated = inJavaScript(["string", "string", "string"], "string", (text, from, to) => {
  const [sought, replacements] = [[...from], [...to].map((each) => each.replace("\0", ""))];
  return Array.from(text, (each) => (sought.includes(each) ? (replacements[sought.indexOf(each)] ?? "") : each)).join(
    "",
  );
});

const editDistance = inJavaScript(["string", "string", "int"], "int", (left, right, threshold) => {
  // The library counts UTF-16 units, so each distinct character becomes one unit.
  const alphabet = [...new Set(left + right)];
  const [a, b] = [left, right].map((text) =>
    Array.from(text, (each) => String.fromCharCode(alphabet.indexOf(each))).join(""),
  );
  const edits = distance(a, b);
  return edits > threshold ? -1 : edits;
});

export const SEARCHING_FUNCTIONS = [
  define("substring(str, pos, len?)", "A part of the text; a negative position counts from the end.", {
    takesAnyValue: true,
    aliases: ["substr"],
    takes: [TEXT_OR_BYTES, INT],
    defaults: [MAX_INT],
    returns: firstType,
    sql: ([value, position, count], { type }) => substring(value, position, count, type),
  }),
  define("left(str, len)", "The first characters.", {
    takesAnyValue: true,
    takes: [TEXT_OR_BYTES, INT],
    returns: firstType,
    sql: ([value, count], { type }) => substring(value, "1", count, type),
  }),
  define("right(str, len)", "The last characters.", {
    takesAnyValue: true,
    takes: [STRING, INT],
    returns: STRING,
    nullable: true,
    sql: ([text, count]) => `right(${text}, ${when(`${count} < 0`, "0", count)})`,
  }),
  define("overlay(src, replace, pos, len?)", "Writes other text over a part of the text.", {
    takes: [TEXT_OR_BYTES, TEXT_OR_BYTES, INT],
    defaults: [-1],
    returns: (call) => {
      if (call.types[0].kind !== call.types[1].kind) throw differentTypes(call, call.types.slice(0, 2));
      return call.types[0];
    },
    sql: ([value, patch, position, count], { type }) => {
      const covered = when(`${count} < 0`, lengthOf(patch, type), count);
      const after = substring(value, `(${position} + ${covered})`, String(MAX_INT), type);
      return `(${substring(value, "1", `(${position} - 1)`, type)} || ${patch} || ${after})`;
    },
  }),
  define(
    "substring_index(str, 'delim, 'count)",
    "The text before the nth delimiter, or after it when counting from the end.",
    {
      takes: [STRING, STRING, INT],
      returns: STRING,
      sql: ([text, delimiter, count], writer) => {
        const end =
          literalText(writer, 1)?.length === 1 && writer.args[2].isLiteral ? writer.args[2].constant() : undefined;
        return end === 1 || end === -1
          ? unlessNull([text], `split_part(${text}, ${delimiter}, ${end})`)
          : beforeDelimiter(text, delimiter, count);
      },
    },
  ),
  define("split_part(src, delimiter, partNum)", "One of the parts between delimiters, or an empty string.", {
    takesAnyValue: true,
    takes: [STRING, STRING, INT],
    returns: STRING,
    nullable: true,
    sql: (args) => {
      const [text, delimiter, index] = args;
      const parts = when(`${delimiter} = ''`, `[${text}]`, `string_split(${text}, ${delimiter})`);
      return unlessNull(args, when(`${index} = 0`, zeroIndex(), `coalesce(list_extract(${parts}, ${index}), '')`));
    },
  }),
  define("instr(str, 'substr)", "Where a substring first starts, or 0.", {
    takesAnyValue: true,
    takes: [STRING],
    returns: INT,
    sql: ([text, sought]) => asInt(`instr(${text}, ${sought})`),
  }),
  define("locate('substr, str, 'pos?)", "Where a substring first starts, at or after a position, or 0.", located),
  define("position(substr, str, start?)", "Where a substring first starts, at or after a position, or 0.", located),
  define("charindex(substr, str, pos?)", "The same as `locate`.", { ...located, sqlOnly: true }),
  define("find_in_set(str, str_array)", "The position of a string in a comma-separated list, or 0.", {
    takes: [STRING],
    returns: INT,
    sql: ([item, list]) => unlessNull([item, list], `coalesce(list_position(string_split(${list}, ','), ${item}), 0)`),
  }),
  define("contains(left, right)", "Whether the text holds a substring.", holding("contains")),
  define("startswith(str, prefix)", "Whether the text starts with a substring.", holding("starts_with")),
  define("endswith(str, suffix)", "Whether the text ends with a substring.", holding("ends_with")),
  define("replace(src, search, replace?)", "Replaces or removes every occurrence of a substring.", {
    takesAnyValue: true,
    takes: [STRING],
    defaults: [""],
    returns: STRING,
    sql: native("replace"),
  }),
  define("translate(srcCol, 'matching, 'replace)", "Replaces each listed character by its counterpart.", {
    takesAnyValue: true,
    takes: [STRING],
    returns: STRING,
    // Spark marks a character to be removed with NUL.
    sql: ([text, from, to], writer) =>
      literalText(writer, 2)?.includes("\0") === false
        ? `translate(${text}, ${from}, ${to})`
        : translated(text, from, to),
  }),
  define(
    "levenshtein(left, right, 'threshold?)",
    "How many edits turn one text into the other; -1 past the threshold.",
    {
      takes: [STRING, STRING, INT],
      returns: INT,
      stopsAtNull: [0, 1],
      // Spark reads a column's null threshold as 0.
      sql: ([left, right, threshold = String(MAX_INT)], { args }) =>
        editDistance(left, right, args[2]?.isLiteral ? threshold : `coalesce(${threshold}, 0)`),
    },
  ),
  define("elt(n, input, ...inputs)", "The argument at a position after the first.", {
    takes: [INT, TEXT_OR_BYTES],
    form: ({ types, ansi }) => {
      const type = types.slice(1).every(({ kind }) => kind === "binary") ? BINARY : STRING;
      return {
        inputs: types.map((_, i) => (i === 0 ? INT : type)),
        returns: type,
        nullable: true,
        sql: ([index, ...choices]) => {
          const text = outOfBounds(`range(${choices.length})`, index, "Use the SQL function `get()`");
          const otherwise = ansi ? when(`${index} IS NOT NULL`, raise("INVALID_ARRAY_INDEX", text)) : "NULL";
          return choose(
            choices.map((choice, i) => [`${index} = ${i + 1}`, choice]),
            otherwise,
          );
        },
      };
    },
  }),
];
