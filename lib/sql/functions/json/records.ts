/** `from_json`, `from_csv`, `to_json`, `to_csv` and the `schema_of_` functions, on the file readers and writers. */
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { CsvSchemaFinder } from "@/lib/formats/csv/infer";
import { csvWriter } from "@/lib/formats/csv/write";
import { Findings } from "@/lib/formats/findings";
import { JsonSchemaFinder } from "@/lib/formats/json/infer";
import { jsonWriter } from "@/lib/formats/json/write";
import { checkOptions, type OptionSet, type Scope } from "@/lib/formats/options";
import { parseDataType, parseSchema } from "../../parser/parse";
import type { Options } from "../../plan/relation";
import { asNullable, containsKind, containsType, isNested, STRING, type DataType } from "../../types/data-type";
import { fromSparkJson } from "../../types/spark-json";
import { sqlTypeName } from "../../types/text";
import type { Value } from "../../values/value";
import { constantAt } from "../declare/arguments";
import { family, type Call, type Form } from "../declare/define";
import { mismatch, quotedType } from "../declare/errors";
import { ANY, exactly } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { typed } from "../declare/sql";
import { sqlLiteral } from "../../runtime/literal";
import type { CallSite } from "../definition";
import { readSent, sendSql } from "./nested-values";
import { parseStrictly } from "./parsed-text";
import { csvParser, jsonParser, type TextFunction } from "./record-parsers";

const define = family("json");

const prepared: TextFunction[] = [];
const preparedIds = new Map<string, number>();
const callPrepared = inJavaScript(["int", "string"], "string", (id, text) => prepared[id](text));

/** Prepares a function once for each name, type and options, and returns the writer of calls to it. */
function prepare(call: Call, type: DataType, options: Options, make: () => TextFunction): (sql: string) => string {
  const key = JSON.stringify([call.name, type, options]);
  const id = preparedIds.get(key) ?? prepared.push(make()) - 1;
  preparedIds.set(key, id);
  return (sql) => callPrepared(id, sql);
}

type GivenOptions = [raw: Options, options: OptionSet];

function optionsAt(call: Call, index: number, scope: Scope): GivenOptions {
  const type = call.types[index];
  if (
    type &&
    (type.kind !== "map" || ![type.key, type.value].every(({ kind }) => kind === "string" || kind === "null"))
  ) {
    throw sparkError(
      "INVALID_OPTIONS.NON_MAP_FUNCTION",
      "Invalid options: must use the `map()` function with strings for options.",
      { sqlState: "42K06" },
    );
  }
  const entries = ((type && constantAt(call, index)) ?? []) as [string, string | null][];
  const raw: Options = Object.fromEntries(entries.flatMap(([key, value]) => (value === null ? [] : [[key, value]])));
  const options = checkOptions({ note: () => undefined }, raw, ["files", scope]);
  const unsupported = ["rescuedDataColumn", "badRecordsPath", "singleVariantColumn"].find((name) => options.has(name));
  if (unsupported) throw notSupported(`the option ${unsupported} of ${call.name}`);
  return [raw, options];
}

function schemaAt(call: CallSite, index: number): DataType {
  const text = call.args[index].constant();
  if (typeof text !== "string") {
    throw sparkError(
      "INVALID_SCHEMA.NON_STRING_LITERAL",
      `The input schema "${call.args[index].label}" must be a string literal and not null.`,
      { sqlState: "42K07" },
    );
  }
  if (/^\s*[{"]/.test(text) && parseStrictly(text)?.rest === "") return asNullable(fromSparkJson(JSON.parse(text)));
  return asNullable(parseTypeOrColumns(text));
}

function parseTypeOrColumns(text: string): DataType {
  const isOneType = /^\s*(?:(?:struct|array|map)\s*<|\w+\s*(?:\([\d,\s]*\)\s*)?$)/i.test(text);
  try {
    return isOneType ? parseDataType(text) : parseSchema(text);
  } catch (error) {
    if (!(error instanceof SparkError) || error.exception !== "ParseException") throw error;
    // Spark's condition says why the text is not one type, even when it was meant as columns.
    const condition = isOneType ? error.condition : text.trim() ? "PARSE_SYNTAX_ERROR" : "PARSE_EMPTY_STATEMENT";
    throw sparkError(condition, error.text, { sqlState: error.sqlState });
  }
}

function requireJsonContainer(call: Call, type: DataType): void {
  if (isNested(type) || type.kind === "variant") return;
  const text = `Input schema ${quotedType(type)} must be a struct, an array, a map or a variant.`;
  throw mismatch(call, "INVALID_JSON_SCHEMA", text);
}

const hasOtherKeys = (type: DataType): boolean => type.kind === "map" && type.key.kind !== "string";

/** One value of text is one record, whatever line breaks it holds. */
const asOneRecord = (raw: Options): Options => ({ ...raw, lineSep: "\uFFFF" });

function parsingForm(type: DataType, parse: (sql: string) => string): Form {
  return { returns: type, nullable: true, sql: ([text]) => typed(parse(text), type) };
}

function writingForm(
  call: Call,
  [raw, options]: GivenOptions,
  writerFor: (options: OptionSet) => (value: Value) => string,
): Form {
  const [type] = call.types;
  const write = prepare(call, type, raw, () => {
    const writer = writerFor(options);
    return (sent) => {
      const value = readSent(sent, type);
      return value === null ? null : writer(value);
    };
  });
  return { returns: STRING, nullable: true, sql: ([value], { emit }) => write(sendSql(value, type, emit)) };
}

function schemaForm(call: Call, infer: (bytes: Uint8Array) => DataType): Form {
  const text = constantAt(call, 0);
  if (typeof text !== "string") throw mismatch(call, "UNEXPECTED_NULL", "The text must not be null.");
  const ddl = sqlTypeName(infer(encodeText(text)));
  return { returns: STRING, nullable: false, sql: () => sqlLiteral(ddl, STRING) };
}

const labelledByFirst = ([first]: string[], { name }: { name: string }): string => `${name}(${first})`;

export const RECORD_FUNCTIONS = [
  define("from_json(col, 'schema, 'options?)", "Parses JSON text into a struct, an array or a map.", {
    takes: [exactly(STRING), ANY],
    label: (labels, site) => (schemaAt(site, 1).kind === "map" ? "entries" : labelledByFirst(labels, site)),
    form(call) {
      const type = schemaAt(call, 1);
      requireJsonContainer(call, type);
      if (containsType(type, hasOtherKeys)) {
        throw mismatch(
          call,
          "INVALID_JSON_MAP_KEY_TYPE",
          `Input schema ${quotedType(type)} can only contain STRING as a key type for a MAP.`,
        );
      }
      const [raw, options] = optionsAt(call, 2, "json");
      return parsingForm(
        type,
        prepare(call, type, raw, () => jsonParser(call, type, options)),
      );
    },
  }),
  define("from_csv(col, 'schema, 'options?)", "Parses one line of CSV into a struct.", {
    takes: [STRING, ANY],
    label: labelledByFirst,
    form(call) {
      const type = schemaAt(call, 1);
      if (type.kind !== "struct") {
        throw sparkError(
          "INVALID_SCHEMA.NON_STRUCT_TYPE",
          `The input schema must be a struct, but got ${quotedType(type)}.`,
          { sqlState: "42K07" },
        );
      }
      const [raw] = optionsAt(call, 2, "csv");
      const options = checkOptions({ note: () => undefined }, asOneRecord(raw), ["csv"]);
      return {
        ...parsingForm(
          type,
          prepare(call, type, raw, () => csvParser(call, type, options)),
        ),
        nullable: call.args[0].nullable,
      };
    },
  }),
  define("to_json(col, 'options?)", "A struct, an array, a map or a variant as JSON text.", {
    label: labelledByFirst,
    form(call) {
      const [type] = call.types;
      const options = optionsAt(call, 1, "jsonWriter");
      if (type.kind !== "null") requireJsonContainer(call, type);
      return writingForm(call, options, (each) => jsonWriter(type, each));
    },
  }),
  define("to_csv(col, 'options?)", "A struct as one line of CSV.", {
    label: labelledByFirst,
    form(call) {
      const [type] = call.types;
      if (type.kind !== "struct" || containsKind(type, "variant"))
        throw mismatch(
          call,
          "UNSUPPORTED_INPUT_TYPE",
          `The input of \`to_csv\` can't be ${quotedType(type)} type data.`,
        );
      return writingForm(
        call,
        optionsAt(call, 1, "csvWriter"),
        (options) => csvWriter(type, options) as (value: Value) => string,
      );
    },
  }),
  define("schema_of_json('json, 'options?)", "The schema of a JSON text, as DDL.", {
    takes: [exactly(STRING), ANY],
    label: labelledByFirst,
    form: (call) =>
      schemaForm(call, (bytes) => {
        const type = new JsonSchemaFinder(optionsAt(call, 1, "json")[1], false, new Findings()).typeOfDocument(bytes);
        if (type) return type;
        throw sparkError(
          "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
          "The argument of `schema_of_json` is not JSON.",
          { exception: "SparkException", sqlState: "22023" },
        );
      }),
  }),
  define("schema_of_csv('csv, 'options?)", "The schema of one line of CSV, as DDL.", {
    takes: [exactly(STRING), ANY],
    label: labelledByFirst,
    form: (call) =>
      schemaForm(call, (bytes) => {
        const request = { hasHeader: false, infersTypes: true, mergesFiles: false };
        const finder = new CsvSchemaFinder(optionsAt(call, 1, "csv")[1], request, new Findings());
        finder.addRecord(bytes);
        return finder.schema();
      }),
  }),
];
