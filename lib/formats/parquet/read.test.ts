import { readFileSync } from "node:fs";
import * as arrow from "apache-arrow";
import { Table, WriterPropertiesBuilder, writeParquet as encode } from "parquet-wasm/esm";
import { beforeAll, expect, it } from "vitest";
import { tableFromRows } from "@/lib/sql/runtime/arrow-table";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { BOOLEAN, field, mapOf, structOf } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { nodeDatabase } from "@/lib/testing/node-runtime";
import { readParquet, readParquetSchema } from "./read";
import { writeParquet } from "./write";

beforeAll(nodeDatabase);

it("reads other programs' column types as Spark's", () => {
  const column = (type, value) => arrow.vectorFromArray([value, null], type);
  const table = new arrow.Table({
    category: column(new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8()), "a"),
    large: column(new arrow.LargeUtf8(), "é"),
    u32: column(new arrow.Uint32(), 2 ** 32 - 1),
    u64: column(new arrow.Uint64(), 2n ** 64n - 1n),
    millis: column(new arrow.TimestampMillisecond("UTC"), -1500),
    local: column(new arrow.TimestampMillisecond(), 1500),
    list: column(new arrow.List(new arrow.Field("item", new arrow.Uint8(), true)), [255, null]),
  });
  const bytes = encode(Table.fromIPCStream(arrow.tableToIPC(table, "stream")));
  expect(simpleString(readParquetSchema(bytes))).toBe(
    "struct<category:string,large:string,u32:bigint,u64:decimal(20,0),millis:timestamp,local:timestamp_ntz,list:array<smallint>>",
  );
  const { schema, rows } = readParquet(bytes);
  expect(readRows(rows, schema)).toEqual([
    ["a", "é", 2n ** 32n - 1n, 2n ** 64n - 1n, -1_500_000n, 1_500_000n, [255, null]],
    Array(7).fill(null),
  ]);
  expect(readParquet(bytes, ["LARGE", "absent"]).schema.fields.map(({ name }) => name)).toEqual(["large"]);
  expect(readParquet(bytes, []).rows.numRows).toBe(2);
});

it("goes by Parquet's own types, not by the large lists and string views that Arrow writers note", () => {
  const path = new URL("fixtures/arrow-layouts.parquet", import.meta.url);
  const bytes = readFileSync(path);
  const { schema, rows } = readParquet(bytes);
  expect(simpleString(schema)).toBe(
    "struct<text:string,list:array<string>,pair:array<int>,took:bigint,price:decimal(5,2)>",
  );
  expect(readRows(rows, schema)).toEqual([
    ["é", ["a", null], [1, 2], 5n, 150n],
    [null, null, [3, 4], null, null],
  ]);
  expect(bytes).toEqual(readFileSync(path));
});

it("recovers Spark's INT96 timestamps that overflow as nanoseconds", () => {
  const micros = [253402300799999999n, -62135596800000000n, 1n];
  const data = BigInt64Array.from(micros, (each) => BigInt.asIntN(64, each * 1000n));
  const table = new arrow.Table({
    at: arrow.makeVector(arrow.makeData({ type: new arrow.TimestampNanosecond(), data })),
  });
  const bySpark = new WriterPropertiesBuilder().setKeyValueMetadata(new Map([["org.apache.spark.version", "4.1.2"]]));
  const { schema, rows } = readParquet(encode(Table.fromIPCStream(arrow.tableToIPC(table, "stream")), bySpark.build()));
  expect(readRows(rows, schema).flat()).toEqual(micros);
});

it("reads a file of nested columns and no rows", () => {
  const schema = structOf([field("lookup", mapOf(BOOLEAN, BOOLEAN))]);
  expect(readParquet(writeParquet(schema, tableFromRows(schema, []))).rows.numRows).toBe(0);
});

it.each([[[]], [[[null]]]])("writes a boolean column of %j", (values) => {
  const schema = structOf([field("flag", BOOLEAN)]);
  const read = readParquet(writeParquet(schema, tableFromRows(schema, values)));
  expect([read.schema, readRows(read.rows, schema)]).toEqual([schema, values]);
});

it("names a file that is not Parquet", () => {
  expect(() => readParquet(new TextEncoder().encode("id,name\n1,a\n"))).toThrow("CANNOT_READ_FILE_FOOTER");
});
