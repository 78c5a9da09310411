/** Functions over JSON text, and the colon operator. They use the parser that reads JSON files. */
import { sparkError } from "@/lib/common/errors";
import { ARRAY, NULL, OBJECT, ROOT } from "@/lib/formats/json/tape";
import type { JsonPathStep } from "../../plan/expression";
import { sqlString } from "../../runtime/literal";
import { arrayOf, field, INT, STRING, structOf } from "../../types/data-type";
import { quoteIfNeeded } from "../../types/text";
import { family } from "../declare/define";
import { mismatch, quotedType, wrongArgumentCount } from "../declare/errors";
import { exactly } from "../declare/expected";
import { inJavaScript, remembered } from "../declare/javascript";
import { structSql, typed } from "../declare/sql";
import type { Argument, FunctionDefinition, Resolution } from "../definition";
import { castableText } from "./nested-values";
import { parseLeniently, parseStrictly } from "./parsed-text";
import { colonPath, getJsonObject, membersNamed, parsePath, plainText, tokenAt } from "./paths";
import { RECORD_FUNCTIONS } from "./records";
import { VARIANT_FUNCTIONS } from "./variant-functions";

const define = family("json");

/** Unlike `variant_get`, it takes no names in double quotes, and skips spaces after a dot. */
const pathOf = remembered((path) => (path.includes('["') ? null : parsePath(path.replace(/\. +/g, "."))));
const stepsOf = remembered((json): JsonPathStep[] => JSON.parse(json));

const objectAtPath = inJavaScript(["string", "string"], "string", (json, path) => {
  const [tape, steps] = [parseLeniently(json), pathOf(path)];
  return tape && steps ? getJsonObject(tape, steps) : null;
});

const memberText = inJavaScript(["string", "string"], "string", (json, name) => {
  const tape = parseLeniently(json);
  const value = tape && membersNamed(tape, ROOT, name).findLast((token) => tape.kind(token) !== NULL);
  return tape && value !== undefined ? plainText(tape, value) : null;
});

const objectKeys = inJavaScript(["string"], "string", (json) => {
  const tape = parseLeniently(json);
  if (tape?.kind(ROOT) !== OBJECT) return null;
  return castableText(
    tape.children(ROOT).map((name) => tape.text(name)),
    arrayOf(STRING),
  );
});

const arrayLength = inJavaScript(["string"], "int", (json) => {
  const tape = parseLeniently(json);
  return tape?.kind(ROOT) === ARRAY ? tape.children(ROOT).length : null;
});

const textAtSteps = inJavaScript(["string", "string"], "string", (json, steps) => {
  const tape = parseLeniently(json);
  return tape && colonPath(tape, stepsOf(steps));
});

const variantAtSteps = inJavaScript(["string", "string"], "string", (variant, steps) => {
  const tape = parseStrictly(variant);
  const token = tape && tokenAt(tape, stepsOf(steps));
  return tape && token !== undefined ? tape.json(token) : null;
});

/** `child:a.b[0]`. Its column is named after the last field. */
export function jsonPathResolution(child: Argument, steps: JsonPathStep[]): Resolution {
  const lastField = steps.findLast((step) => step.kind === "field");
  const pathText = steps.map((step) =>
    step.kind === "field" ? `.${quoteIfNeeded(step.name)}` : `[${step.kind === "index" ? step.index : "*"}]`,
  );
  const written = `${child.label}:${pathText.join("").replace(/^\./, "")}`;
  if (child.type.kind === "variant") {
    if (steps.some(({ kind }) => kind === "every")) {
      throw sparkError(
        "INVALID_VARIANT_GET_PATH",
        `The path in ${written} holds [*], which a VARIANT does not allow.`,
        { sqlState: "22023" },
      );
    }
    const call = `variant_get(${child.label}, $${pathText.join("")})`;
    const label = lastField ? `${call} AS ${lastField.name}` : call;
    const exact = steps.map((step) => (step.kind === "field" ? { ...step, caseSensitive: true } : step));
    return {
      type: child.type,
      nullable: true,
      takesAnyValue: true,
      label,
      sql: ([value]) => variantAtSteps(value, sqlString(JSON.stringify(exact))),
    };
  }
  if (child.type.kind !== "string" && child.type.kind !== "null") {
    const advice = child.type.kind === "struct" ? " Use a dot to reach the fields of a struct." : "";
    const text = `The colon operator needs "STRING" or "VARIANT", however "${child.label}" has the type ${quotedType(child.type)}.`;
    throw mismatch({ label: written }, "UNEXPECTED_INPUT_TYPE", text + advice);
  }
  const label = lastField?.name ?? written;
  return { type: STRING, nullable: true, label, sql: ([json]) => textAtSteps(json, sqlString(JSON.stringify(steps))) };
}

export const JSON_FUNCTIONS: FunctionDefinition[] = [
  define("get_json_object(col, 'path)", "The text at a path such as `$.a[0]` in JSON text.", {
    takesAnyValue: true,
    takes: [exactly(STRING)],
    returns: STRING,
    nullable: true,
    sql: ([json, path]) => objectAtPath(json, path),
  }),
  family("generator")("json_tuple(col, '...fields)", "The named members of a JSON object, each in a column.", {
    form(call) {
      if (call.args.length < 2) throw wrongArgumentCount(call.name, "> 1", call.args.length);
      if (call.types.some(({ kind }) => kind !== "string"))
        throw mismatch(call, "NON_STRING_TYPE", "all arguments must be strings.");
      return {
        returns: structOf(call.args.slice(1).map((_, i) => field(`c${i}`, STRING))),
        sql: ([json, ...names]) => `[${structSql(names.map((name) => memberText(json, name)))}]`,
      };
    },
  }),
  define("json_object_keys(col)", "The names of a JSON object's members.", {
    takes: [exactly(STRING)],
    returns: arrayOf(STRING),
    nullable: true,
    sql: ([json]) => typed(objectKeys(json), arrayOf(STRING)),
  }),
  define("json_array_length(col)", "The number of elements in a JSON array.", {
    takes: [exactly(STRING)],
    returns: INT,
    nullable: true,
    sql: ([json]) => arrayLength(json),
  }),
  ...RECORD_FUNCTIONS,
  ...VARIANT_FUNCTIONS,
];
