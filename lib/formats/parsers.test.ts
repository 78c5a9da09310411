/** Properties of the CSV and JSON parsers and of the value parsers beneath them. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeText } from "@/lib/common/text";
import { columnBuilder } from "@/lib/sql/runtime/arrow-builder";
import * as types from "@/lib/sql/types/data-type";
import { parseTimestampText } from "@/lib/sql/values/datetime";
import { fitsPrecision, parseDecimal, rescale } from "@/lib/sql/values/decimal";
import { CsvSchemaFinder } from "./csv/infer";
import { CsvReader } from "./csv/reader";
import { csvWriter } from "./csv/write";
import { Findings } from "./findings";
import { compactJson } from "./json/compact";
import { JsonSchemaFinder } from "./json/infer";
import { JsonReader } from "./json/reader";
import { ROOT, Tape } from "./json/tape";
import { OptionSet } from "./options";
import { RowSink } from "./row-sink";
import { valueParser, valueRules } from "./values/parser";

const holds = <T>(values: fc.Arbitrary<T>, check: (value: T) => void, numRuns = 300) =>
  fc.assert(
    fc.property(values, (value) => void check(value)),
    { seed: 7, numRuns },
  );
const textOf = (pieces: string[], maxLength = 12) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

const RULES = valueRules(new OptionSet({}, ["csv"]), []);

function parse(type: types.DataType, text: string) {
  const builder = columnBuilder(type);
  // Digits on both sides show up any parser that reads past its bounds.
  const bytes = encodeText(`9${text}9`);
  return valueParser(type, builder, RULES)(bytes, 1, bytes.length - 1) ? builder.valueAt(0) : undefined;
}

function read(format: "csv" | "json", fields: types.Field[], text: string, raw = {}) {
  const options = new OptionSet(raw, [format]);
  const sink = new RowSink({ fields, keepsCorruptRecords: true, rescues: true, mode: "PERMISSIVE" });
  const request = { fields, hasHeader: false, bindsByName: false, ignoredNames: [] };
  const findings = new Findings(true);
  const reader =
    format === "csv" ? new CsvReader(options, request, sink, findings) : new JsonReader(options, [], sink, findings);
  reader.read(encodeText(text));
  expect(sink.columns().map(({ length }) => length)).toEqual([...fields, 0, 0].map(() => sink.length));
  const rescued = sink.columns().at(-1)!;
  return Array.from({ length: sink.length }, (_, row) => ({
    values: sink.builders.map((builder) => builder.valueAt(row)),
    rescued: new TextDecoder().decode(
      rescued.values.subarray(rescued.valueOffsets[row], rescued.valueOffsets[row + 1]),
    ),
  }));
}

const NUMBER_TEXT = fc.stringMatching(/^[+-]?[0-9]{0,20}(\.[0-9]{0,18})?$/);

test("integers are exact to 64 bits", () => {
  holds(fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n }), (value) => {
    expect(parse(types.LONG, String(value))).toBe(BigInt.asIntN(64, value) === value ? value : undefined);
    expect(parse(types.INT, String(value))).toBe(BigInt.asIntN(32, value) === value ? Number(value) : undefined);
  });
});

test("doubles are the nearest to their text", () => {
  holds(NUMBER_TEXT, (text) => expect(parse(types.DOUBLE, text)).toBe(/\d/.test(text) ? Number(text) : undefined));
});

test("decimals are exact, rounded half up, or refused", () => {
  holds(
    fc.tuple(NUMBER_TEXT, fc.integer({ min: 0, max: 18 }), fc.integer({ min: 1, max: 20 })),
    ([text, scale, whole]) => {
      const exact = parseDecimal(text);
      const unscaled = exact && rescale(exact.unscaled, exact.scale, scale);
      const expected = unscaled !== undefined && fitsPrecision(unscaled, scale + whole) ? unscaled : undefined;
      expect(parse(types.decimal(scale + whole, scale), text)).toBe(expected);
    },
  );
});

test("timestamps read as CAST reads them", () => {
  const text = fc.stringMatching(
    /^[12][089][0-9]{2}-[01][0-3]-[0-3][019][ T][0-2][034]:[056][09]:[056][09](\.[0-9]{0,8})?Z?$/,
  );
  holds(text, (each) => expect(parse(types.TIMESTAMP, each)).toBe(parseTimestampText(each)), 1000);
});

test("CSV reads back what was written", () => {
  const fields = ["a", "b"].map((name) => types.field(name, types.STRING));
  const value = textOf(["a", "é", ",", ";", '"', "\\", " ", "\n", "#"]).filter((text) => text.trim() !== "");
  const dialect = fc.record({ sep: fc.constantFrom(",", ";", "||"), escape: fc.constantFrom("\\", '"') });
  holds(fc.tuple(fc.array(fc.tuple(value, value)), dialect), ([rows, options]) => {
    const untrimmed = { ...options, ignoreLeadingWhiteSpace: "false", ignoreTrailingWhiteSpace: "false" };
    const lines = rows.map(csvWriter(types.structOf(fields), new OptionSet(untrimmed, ["csvWriter"])));
    expect(
      read("csv", fields, lines.join("\n"), { ...options, multiLine: "true" }).map(({ values }) => values),
    ).toEqual(rows);
  });
});

test("any text is CSV that its own inferred schema reads with nothing rescued", () => {
  holds(textOf(["1", "2.5", "x", "true", "2024-01-05", " 10:00", "-", '"', "\\", " ", "\n", "\r"], 20), (text) => {
    const finder = new CsvSchemaFinder(
      new OptionSet({}, ["csv"]),
      { hasHeader: false, infersTypes: true, mergesFiles: true },
      new Findings(),
    );
    finder.add(encodeText(text));
    expect(read("csv", finder.schema().fields, text).filter(({ rescued }) => rescued)).toEqual([]);
  });
});

test("the JSON parser accepts what JSON.parse does, with the same value", () => {
  const noise = textOf([...'{}[]:,"\\ -.e01', "true", "null", '"a"', '"\\u00e9"']);
  const tape = new Tape({});
  const check = (text: string) => {
    const isParsed = tape.parse(encodeText(text)) === "parsed" && !tape.rest;
    if (!isParsed) return expect(() => JSON.parse(text)).toThrow();
    expect(JSON.stringify(JSON.parse(compactJson(tape, ROOT, "asWritten")))).toBe(JSON.stringify(JSON.parse(text)));
  };
  holds(fc.oneof(noise, fc.json({ stringUnit: "grapheme" })), check, 2000);
});

const { record: RECORD } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, 2.5, "x", 'q"', true, null),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("record"),
  ),
  record: fc.dictionary(fc.constantFrom("a", "b", "A"), tie("value")),
}));

/** The number of scalars in a value, with those inside JSON text. */
function count(value: unknown): number {
  if (typeof value === "string" && /^[[{]/.test(value)) return count(JSON.parse(value));
  if (typeof value !== "object") return 1;
  return Object.values(value ?? {}).reduce((sum: number, each) => sum + count(each), 0);
}

test("under any schema, each JSON value is in a column or rescued, once", () => {
  holds(fc.tuple(RECORD, fc.array(RECORD, { maxLength: 4 })), ([sample, records]) => {
    const finder = new JsonSchemaFinder(new OptionSet({}, ["json"]), true, new Findings());
    finder.add(encodeText(JSON.stringify(sample)));
    const rows = read("json", finder.schema().fields, records.map((record) => JSON.stringify(record)).join("\n"));
    const found = rows.map(({ values, rescued }) => count(values) + (rescued ? count(JSON.parse(`${rescued}}`)) : 0));
    expect(found).toEqual(records.map(count));
  });
});
