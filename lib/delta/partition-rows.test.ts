import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSchema } from "@/lib/sql/parser/parse";
import { tableFromColumns, tableFromRows } from "@/lib/sql/runtime/arrow-table";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { batchesOf } from "@/lib/sql/runtime/result-rows";
import { structOf } from "@/lib/sql/types/data-type";
import type { Row } from "@/lib/sql/values/value";
import { partitionRows } from "./partition-rows";

/** The keys' texts and the rows of each partition. The batches are slices, as a load's are. */
function partitioned(ddl: string, keyCount: number, rows: Row[], batchRows = 3) {
  const schema = parseSchema(ddl);
  const columns = tableFromRows(schema, rows).batches[0].data.children;
  const batches = Array.from({ length: Math.ceil(rows.length / batchRows) }, (_, i) =>
    columns.map((column) => column.slice(i * batchRows, Math.min(batchRows, rows.length - i * batchRows))),
  );
  const positions = [...schema.fields.keys()];
  const kept = structOf(schema.fields.slice(keyCount));
  return partitionRows({ batches }, schema.fields, positions.slice(0, keyCount), positions.slice(keyCount)).map(
    ({ texts, rows }) => [texts, [...batchesOf(rows)].flatMap((batch) => readRows(tableFromColumns(batch), kept))],
  );
}

test("each partition has its own rows whole and in order, whatever their types", () => {
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { freq: 3 });
  const text = maybe(fc.string({ unit: "grapheme", maxLength: 3 }));
  const long = maybe(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));
  const row = fc.tuple(
    fc.integer({ min: 0, max: 3 }),
    maybe(fc.boolean()),
    maybe(fc.integer({ min: -128, max: 127 })),
    maybe(fc.integer({ min: -999, max: 999 })),
    maybe(fc.double()),
    long,
    long,
    text,
    maybe(fc.array(maybe(fc.tuple(text, maybe(fc.boolean()))), { maxLength: 3 })),
    maybe(fc.array(fc.tuple(fc.constant("k"), long), { maxLength: 1 })),
  );
  const ddl = `key INT, a BOOLEAN, b TINYINT, c SMALLINT, d DOUBLE, e TIMESTAMP, f DECIMAL(30,2), g STRING,
    h ARRAY<STRUCT<x: STRING, y: BOOLEAN>>, i MAP<STRING, BIGINT>`;
  fc.assert(
    fc.property(
      fc.array(row, { minLength: 1, maxLength: 30, size: "max" }),
      fc.integer({ min: 1, max: 12 }),
      (rows, batchRows) => {
        const keys = [...new Set(rows.map(([key]) => key))].sort();
        const expected = keys.map((key) => [
          [`${key}`],
          rows.filter((each) => each[0] === key).map((each) => each.slice(1)),
        ]);
        expect(partitioned(ddl, 1, rows, batchRows)).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("partitions are sorted by value, and an empty key is the same as NULL", () => {
  const rows = [
    [10, "", 1],
    [9, "b", 2],
    [10, null, 3],
    [null, "a", 4],
    [10, "a", 5],
  ];
  expect(partitioned("x INT, y STRING, id INT", 2, rows)).toEqual([
    [["9", "b"], [[2]]],
    [["10", "a"], [[5]]],
    [
      ["10", null],
      [[1], [3]],
    ],
    [[null, "a"], [[4]]],
  ]);
});

test("the two zeros of a double are two partitions", () => {
  const partitions = partitioned("x DOUBLE, id INT", 1, [
    [0, 1],
    [-0, 2],
    [0, 3],
  ]);
  expect(Object.fromEntries(partitions)).toEqual({ "0.0": [[1], [3]], "-0.0": [[2]] });
});
