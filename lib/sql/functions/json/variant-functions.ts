/** The functions of VARIANT, which is held as `values/variant.ts` says. */
import { sparkError } from "@/lib/common/errors";
import * as tokens from "@/lib/formats/json/tape";
import { variantJson } from "@/lib/formats/json/variant";
import { parseDataType } from "../../parser/parse";
import { arrayOf, asNullable, BOOLEAN, field, INT, isNested, STRING, structOf, VARIANT } from "../../types/data-type";
import { canCast } from "../cast/can-cast";
import { containerKind, fromVariant, toVariant } from "../cast/variant";
import { constantText } from "../declare/arguments";
import { family, type Rule } from "../declare/define";
import { mismatch, quotedType } from "../declare/errors";
import { exactly } from "../declare/expected";
import { inJavaScript, remembered } from "../declare/javascript";
import { typed } from "../declare/sql";
import { castableText } from "./nested-values";
import { parseStrictly } from "./parsed-text";
import { parsePath, tokenAt } from "./paths";
import { variantSchema } from "./variant-schema";

const define = family("json");
const { OBJECT, ROOT } = tokens;

const parseJson = inJavaScript(["string", "boolean"], "string", (text, isTry) => {
  const tape = parseStrictly(text);
  const variant = tape && variantJson(tape, ROOT);
  if (variant !== undefined || isTry) return variant;
  throw sparkError(
    "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
    `Malformed records are detected in record parsing: ${text}.`,
    {
      exception: "SparkException",
      sqlState: "22023",
    },
  );
});

const variantPath = remembered((path) => {
  const steps = parsePath(path);
  if (steps?.every(({ kind }) => kind !== "every")) return steps;
  throw sparkError(
    "INVALID_VARIANT_GET_PATH",
    `The path \`${path}\` is not a valid variant extraction path. A valid path starts with \`$\` and goes on with parts such as \`[1]\`, \`.name\` or \`['name']\`.`,
    { exception: "SparkRuntimeException", sqlState: "22023" },
  );
});

const variantAt = inJavaScript(["string", "string"], "string", (variant, path) => {
  const tape = parseStrictly(variant);
  const token = tape && tokenAt(tape, variantPath(path));
  return tape && token !== undefined ? tape.json(token) : null;
});

function variantGet(isTry: boolean): Rule {
  return {
    takes: [exactly(VARIANT), exactly(STRING)],
    label: ([value, path], { name }) => `${name}(${value}, ${path})`,
    form(call) {
      const to = call.args.length > 2 ? parseDataType(constantText(call, 2) ?? "") : VARIANT;
      if (!canCast(VARIANT, to, "ansi"))
        throw mismatch(call, "CAST_WITHOUT_SUGGESTION", `cannot cast "VARIANT" to ${quotedType(to)}.`);
      const mode = isTry ? "try" : "ansi";
      return {
        returns: to,
        nullable: true,
        sql: ([value, path], { emit }) => fromVariant({ sql: variantAt(value, path), from: VARIANT, to, mode, emit }),
      };
    },
  };
}

/** Takes one variant on each line. */
const schemaOfVariants = inJavaScript(["string"], "string", (lines) => variantSchema(lines.split("\n")));

const EXPLODED = structOf([field("pos", INT, false), field("key", STRING), field("value", VARIANT, false)]);

const explodedVariant = inJavaScript(["string"], "string", (variant) => {
  const tape = parseStrictly(variant);
  const kind = tape && containerKind(tape, ROOT);
  if (!tape || kind === undefined) return null;
  const rows = tape
    .children(ROOT)
    .map((child, pos) =>
      kind === OBJECT ? [pos, tape.text(child), tape.json(tape.after(child))] : [pos, null, tape.json(child)],
    );
  return rows.length > 0 ? castableText(rows, arrayOf(EXPLODED)) : null;
});

export const VARIANT_FUNCTIONS = [
  define("parse_json(col)", "Parses JSON text into a VARIANT.", {
    takes: [exactly(STRING)],
    returns: VARIANT,
    sql: ([text]) => parseJson(text, false),
  }),
  define("try_parse_json(col)", "Parses JSON text into a VARIANT, or gives null when it is not JSON.", {
    takesAnyValue: true,
    takes: [exactly(STRING)],
    returns: VARIANT,
    nullable: true,
    sql: ([text]) => parseJson(text, true),
  }),
  define(
    "variant_get(v, 'path, 'targetType?)",
    "The part of a VARIANT at a path such as `$.a[0]`, cast to a type.",
    variantGet(false),
  ),
  define(
    "try_variant_get(v, 'path, 'targetType?)",
    "As `variant_get`, but null where the cast fails.",
    variantGet(true),
  ),
  define("is_variant_null(v)", "Whether a VARIANT holds JSON's null.", {
    takes: [exactly(VARIANT)],
    returns: BOOLEAN,
    nullable: false,
    sql: ([variant]) => `coalesce(${variant} = 'null', false)`,
  }),
  define("to_variant_object(col)", "A struct, an array or a map as a VARIANT.", {
    form(call) {
      const [from] = call.types;
      if (!isNested(from) || !canCast(VARIANT, from, "ansi"))
        throw mismatch(call, "CAST_WITHOUT_SUGGESTION", `cannot cast ${quotedType(from)} to "VARIANT".`);
      return { returns: VARIANT, sql: ([sql], { emit }) => toVariant({ sql, from, to: VARIANT, mode: "ansi", emit }) };
    },
  }),
  define("schema_of_variant(v)", "The type of what a VARIANT holds, as text.", {
    takes: [exactly(VARIANT)],
    returns: STRING,
    sql: ([variant]) => schemaOfVariants(variant),
  }),
  family("aggregate")("schema_of_variant_agg(v)", "The type that covers all the VARIANTs of a group, as text.", {
    takes: [exactly(VARIANT)],
    returns: STRING,
    nullable: false,
    sql: ([variant], { emit }) =>
      schemaOfVariants(`coalesce(${emit.aggregate("string_agg", [variant, "chr(10)"])}, 'null')`),
  }),
  family("generator")("variant_explode(input)", "One row for each member or element of a VARIANT.", {
    takes: [exactly(VARIANT)],
    sqlOnly: true,
    returns: EXPLODED,
    sql: ([variant]) => typed(explodedVariant(variant), arrayOf(EXPLODED)),
  }),
  family("generator")("variant_explode_outer(input)", "As `variant_explode`, but one row of nulls in place of none.", {
    takes: [exactly(VARIANT)],
    sqlOnly: true,
    returns: asNullable(EXPLODED),
    sql: ([variant]) => typed(`coalesce(${explodedVariant(variant)}, '[NULL]')`, arrayOf(EXPLODED)),
  }),
];
