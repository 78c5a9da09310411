import { expect, test } from "vitest";
import { parseDataType, parseSchema } from "@/lib/sql/parser/parse";
import { chartData, defaultChartColumns } from "./chart-data";
import { tableToCsv } from "./csv";
import { describeSchemaChanges } from "./schema-changes";
import { sortedOrder } from "./sort";
import { displayText, indentJson } from "./value-text";

const table = (schema: string, rows: any[][]) => ({ schema: parseSchema(schema), rows, isTruncated: false });

test.each([
  ["double", 5, "5.0"],
  ["decimal(10,2)", "63.50", "63.50"],
  ["bigint", "9223372036854775807", "9223372036854775807"],
  ["date", 20766, "2026-11-09"],
  ["timestamp", 1_500_000, "1970-01-01T00:00:01.500+00:00"],
  ["timestamp_ntz", 1, "1970-01-01T00:00:00.000001"],
  [
    "struct<a:array<double>,b:map<int,date>>",
    [[1.5, "NaN", null], [[1, 0]]],
    '{"a":[1.5,"NaN",null],"b":{"1":"1970-01-01"}}',
  ],
])("a %s is shown as Databricks shows it", (type, value, text) => {
  expect(displayText(value, parseDataType(type))).toBe(text);
});

test("JSON is laid out with its numbers and strings untouched", () => {
  expect(indentJson('{"id": 9007199254740993,"a, b":[1.50,{}]}')).toBe(
    '{\n  "id": 9007199254740993,\n  "a, b": [\n    1.50,\n    {}\n  ]\n}',
  );
  expect(indentJson("[not json]")).toBeUndefined();
});

test.each([
  ["decimal(10,2)", ["10.00", null, "9.50", "-1.00"], [1, 3, 2, 0]],
  ["bigint", ["9007199254740993", "9007199254740992", 5], [2, 1, 0]],
  ["double", ["NaN", "Infinity", -2, null], [3, 2, 1, 0]],
  ["string", ["b", "B", "10", "9"], [2, 3, 1, 0]],
])("a %s column sorts as in Spark", (type, values, order) => {
  const rows = table(
    `v ${type}`,
    values.map((value) => [value]),
  );
  expect(sortedOrder(rows, { column: 0, direction: "ascending" })).toEqual(order);
  expect(sortedOrder(rows, { column: 0, direction: "descending" })).toEqual(order.toReversed());
});

test("no cell of a CSV can become a formula, and numbers stay numbers", () => {
  const rows = [
    ["=1+1", -5],
    [" @SUM(A1)", null],
    ["-2+3", 0],
    ['say "a;b"', 1],
    ["", 2],
  ];
  expect(tableToCsv(table("`=name` string, n int", rows))).toBe(
    `\uFEFF'=name,n\r\n'=1+1,-5\r\n' @SUM(A1),\r\n'-2+3,0\r\n"say ""a;b""",1\r\n"",2\r\n`,
  );
});

test("a chart draws the numbers against the first column, with gaps for nulls", () => {
  const timings = table("day int, label string, seconds decimal(4,1)", [
    [1, "a", "0.5"],
    [2, "b", null],
  ]);
  expect(chartData(timings, defaultChartColumns(timings))).toEqual({
    labels: ["1", "2"],
    series: [{ name: "seconds", values: [0.5, null] }],
  });
});

test("schema changes name what was added, changed and removed, at any depth", () => {
  const before = parseSchema("id int, gone date, shop struct<city:string>");
  const after = parseSchema("id bigint, shop struct<city:string,zip:int>");
  expect(describeSchemaChanges(before, after)).toEqual([
    "Changed `id` from int to bigint",
    "Added `shop.zip` as int",
    "Removed `gone`",
  ]);
});
