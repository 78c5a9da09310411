/** `from_json`, `from_csv`, `to_json`, `to_csv` and the `schema_of_` functions, on the file readers and writers. */
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { ByteBuffer } from "@/lib/formats/bytes";
import { CsvSchemaFinder } from "@/lib/formats/csv/infer";
import { CsvReader } from "@/lib/formats/csv/reader";
import { csvWriter } from "@/lib/formats/csv/write";
import { Findings } from "@/lib/formats/findings";
import { JsonConverter } from "@/lib/formats/json/converter";
import { JsonSchemaFinder } from "@/lib/formats/json/infer";
import { salvage } from "@/lib/formats/json/salvage";
import { ARRAY, OBJECT, ROOT } from "@/lib/formats/json/tape";
import { jsonWriter } from "@/lib/formats/json/write";
import { checkOptions, type OptionSet, type Scope } from "@/lib/formats/options";
import { RowSink } from "@/lib/formats/row-sink";
import { parseDataType, parseSchema } from "../../parser/parse";
import type { Options } from "../../plan/relation";
import {
  asNullable,
  containsKind,
  field,
  isNested,
  STRING,
  type DataType,
  type Field,
  type StructType,
} from "../../types/data-type";
import { fromSparkJson } from "../../types/spark-json";
import { sqlTypeName } from "../../types/text";
import type { Row, Value } from "../../values/value";
import { constantAt } from "../declare/arguments";
import { family, type Call, type Form } from "../declare/define";
import { mismatch, quotedType } from "../declare/errors";
import { ANY, exactly } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { typed } from "../declare/sql";
import { sqlLiteral } from "../../runtime/literal";
import type { CallSite } from "../definition";
import { castableText, readSent, sendSql } from "./nested-values";
import { parseStrictly } from "./parsed-text";

const define = family("json");

type TextFunction = (text: string) => string | null;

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

function hasOtherKeys(type: DataType): boolean {
  if (type.kind === "map") return type.key.kind !== "string" || hasOtherKeys(type.value);
  if (type.kind === "array") return hasOtherKeys(type.element);
  return type.kind === "struct" && type.fields.some((each) => hasOtherKeys(each.type));
}

/** A sink for one record at a time, and the way to take that record out of it. */
function recordSink(call: Call, schemaFields: Field[], options: OptionSet): [RowSink, () => Row] {
  const mode = options.text("mode") ?? "PERMISSIVE";
  if (mode === "DROPMALFORMED") {
    throw sparkError(
      "PARSE_MODE_UNSUPPORTED",
      `The function \`${call.name}\` doesn't support the DROPMALFORMED mode. Acceptable modes are PERMISSIVE and FAILFAST.`,
      { sqlState: "42601" },
    );
  }
  const fields = schemaFields.filter(({ name }) => name !== options.text("columnNameOfCorruptRecord"));
  const sink = new RowSink({ fields, mode, rescues: false, keepsCorruptRecords: fields.length < schemaFields.length });
  const builders = schemaFields.map((each) => sink.builders[fields.indexOf(each)] ?? sink.corruptRecords);
  return [sink, () => builders.map((builder) => builder.valueAt(0))];
}

function jsonParser(call: Call, type: DataType, options: OptionSet): TextFunction {
  const [sink, takeRow] = recordSink(call, type.kind === "struct" ? type.fields : [field("", type)], options);
  const converter = new JsonConverter(options, sink, new Findings(), false);
  const { tape } = converter;
  const buffer = new ByteBuffer();
  const convertObject = type.kind === "struct" && converter.objectConverter(sink.layout.fields, sink.builders);
  const column = type.kind === "struct" ? undefined : converter.column(type, sink.builders[0], []);
  const takesLoneObject = type.kind === "array" && type.element.kind === "struct";
  const parse = (text: string) => tape.parse(buffer.replaceWith(text), 0, buffer.length);
  return (text) => {
    const outcome = parse(text);
    if (outcome === "blank") return null;
    const isObject = outcome === "parsed" && tape.kind(ROOT) === OBJECT;
    if (convertObject && outcome === "parsed" && tape.kind(ROOT) === ARRAY && sink.layout.mode === "FAILFAST") {
      const reason = `Malformed records are detected in record parsing: ${text}. Parsing JSON arrays as structs is forbidden.`;
      throw sparkError("MALFORMED_RECORD_IN_PARSING.CANNOT_PARSE_JSON_ARRAYS_AS_STRUCTS", reason, {
        exception: "SparkRuntimeException",
        sqlState: "22023",
      });
    }
    if (isObject && takesLoneObject) parse(`[${tape.text(ROOT)}]`);
    sink.clear();
    converter.lostValue = false;
    converter.newMembers.length = 0;
    const isSalvaged = !column && outcome === "broken" && salvage(tape, sink.layout.fields, buffer.length);
    if (convertObject && (isObject || isSalvaged)) convertObject(ROOT, 0);
    else if (column && outcome === "parsed") converter.store(column, ROOT);
    const isRead = column ? outcome === "parsed" : isObject;
    if (isRead || isSalvaged) sink.endRow(buffer.bytes, 0, buffer.length, converter.lostValue || isSalvaged);
    else sink.endBrokenRow(buffer.bytes, 0, buffer.length);
    const value: Value = column ? takeRow()[0] : takeRow();
    return value === null ? null : type.kind === "variant" ? String(value) : castableText(value, type);
  };
}

function csvParser(call: Call, type: StructType, options: OptionSet): TextFunction {
  const [sink, takeRow] = recordSink(call, type.fields, options);
  const request = { fields: sink.layout.fields, hasHeader: false, bindsByName: false, ignoredNames: [] };
  const reader = new CsvReader(options, request, sink, new Findings());
  const buffer = new ByteBuffer();
  return (text) => {
    sink.clear();
    reader.readRecord(buffer.replaceWith(text).subarray(0, buffer.length));
    return castableText(takeRow(), type);
  };
}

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
      if (hasOtherKeys(type)) {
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
