import { expect, test } from "vitest";
import { sparkError } from "@/lib/common/errors";
import { nodeDatabase } from "@/lib/testing/node-runtime";
import * as t from "../types/data-type";
import { fromSparkJson, toSparkJson } from "../types/spark-json";
import { fromWire, toWire } from "../values/wire";
import { tableFromRows } from "./arrow-table";
import { readRows } from "./arrow-reader";
import { sqlLiteral } from "./literal";
import { raiseSql } from "./raise";

const point = t.structOf([t.field("x", t.INT), t.field("X", t.arrayOf(t.STRING))]);
const SAMPLES: [t.DataType, any[]][] = [
  [t.BOOLEAN, [true, false]],
  [t.BYTE, [-128, 127]],
  [t.SHORT, [-32768, 7]],
  [t.INT, [-2147483648, 2147483647]],
  [t.LONG, [-(2n ** 63n), 2n ** 53n - 1n, -5n]],
  [t.FLOAT, [Math.fround(0.1), -Infinity]],
  [t.DOUBLE, [NaN, -0, 1e300]],
  [t.decimal(10, 2), [-1250n, 1n]],
  [t.decimal(38, 4), [-(10n ** 37n), 10n ** 38n - 1n]],
  [t.STRING, ["it's", "\uFEFFé😀\0", ""]],
  [t.BINARY, [Uint8Array.of(0, 39, 255)]],
  [t.DATE, [-719162, 20000]],
  [t.TIMESTAMP, [-1n, 253402300799999999n]],
  [{ kind: "calendarInterval" }, [[1, 2, 3n]]],
  [t.structOf([]), [[]]],
  [t.arrayOf(point), [[], [null, [1, ["a", null]], [null, null]]]],
  [
    t.mapOf(t.STRING, t.decimal(3, 1)),
    [
      [],
      [
        ["a", 15n],
        ["b", null],
      ],
    ],
  ],
];

test.each(SAMPLES)("values of %j survive Arrow, literals and the wire", async (type, samples) => {
  const db = await nodeDatabase();
  const schema = t.structOf([t.field("v", type)]);
  const rows = [null, ...samples].map((value) => [value]);

  const table = db.createTable(schema, tableFromRows(schema, rows));
  expect(readRows(db.query(`FROM ${table}`), schema)).toEqual(rows);
  for (const [value] of rows) {
    expect(readRows(db.query(`SELECT ${sqlLiteral(value, type)}`), schema)).toEqual([[value]]);
    expect(fromWire(JSON.parse(JSON.stringify(toWire(value, type))), type)).toEqual(value);
  }
  expect(fromSparkJson(toSparkJson(type))).toEqual(type);
});

test("Spark's errors come out of DuckDB intact", async () => {
  const db = await nodeDatabase();
  const raise = raiseSql("DIVIDE_BY_ZERO", "'row ' || 7", { exception: "ArithmeticException", sqlState: "22012" });
  expect(() => db.query(`SELECT ${raise}`)).toThrow("[DIVIDE_BY_ZERO] row 7 SQLSTATE: 22012");
  expect(() => db.query("SELECT 2147483647 + 1")).toThrow("[ARITHMETIC_OVERFLOW]");

  db.defineFunction("refuse", "string", ([text]) => {
    throw sparkError("REFUSED", String(text));
  });
  expect(() => db.query("SELECT refuse('no')")).toThrow("[REFUSED] no");
});

test("two databases keep their tables and functions apart", async () => {
  const databases = [await nodeDatabase(), await nodeDatabase()];
  const schema = t.structOf([t.field("v", t.INT)]);
  const tables = databases.map((db, i) => db.createTable(schema, tableFromRows(schema, [[i]])));
  for (const db of databases) db.defineFunction("twice", "int", ([n]) => Number(n) * 2);
  expect(databases.map((db, i) => readRows(db.query(`SELECT twice(c0) FROM ${tables[i]}`), schema))).toEqual([
    [[0]],
    [[2]],
  ]);
});

test("JavaScript functions take and return text, doubles and nulls, across many vectors", async () => {
  const db = await nodeDatabase();
  db.defineFunction("tag", "string", ([text, n]) => (Number(n) % 3 === 0 ? null : `${text}é😀${n}`.repeat(3)));
  db.defineFunction("third", "double", ([n]) => Number(n) / 3);
  const schema = t.structOf([t.field("a", t.STRING), t.field("b", t.DOUBLE)]);
  const sql = "SELECT tag(tag(chr(65279), n), n), third(n::DOUBLE) FROM (SELECT range::INT n FROM range(5000))";
  const tag = (text: string, n: number) => (n % 3 === 0 ? null : `${text}é😀${n}`.repeat(3));
  const expected = Array.from({ length: 5000 }, (_, n) => [tag(tag("\uFEFF", n)!, n), n / 3]);
  expect(readRows(db.query(sql), schema)).toEqual(expected);
});
