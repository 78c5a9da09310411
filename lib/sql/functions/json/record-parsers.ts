/** One text into one value, with the file readers: the work of `from_json` and `from_csv` for each row. */
import { sparkError } from "@/lib/common/errors";
import { ByteBuffer } from "@/lib/formats/bytes";
import { CsvReader } from "@/lib/formats/csv/reader";
import { Findings } from "@/lib/formats/findings";
import { JsonConverter } from "@/lib/formats/json/converter";
import { salvage } from "@/lib/formats/json/salvage";
import { ARRAY, OBJECT, ROOT } from "@/lib/formats/json/tape";
import { type OptionSet } from "@/lib/formats/options";
import { RowSink } from "@/lib/formats/row-sink";
import { field, type DataType, type Field, type StructType } from "../../types/data-type";
import type { Row, Value } from "../../values/value";
import { type Call } from "../declare/define";
import { castableText } from "./nested-values";

export type TextFunction = (text: string) => string | null;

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

export function jsonParser(call: Call, type: DataType, options: OptionSet): TextFunction {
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

export function csvParser(call: Call, type: StructType, options: OptionSet): TextFunction {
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
