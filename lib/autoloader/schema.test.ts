import { describe, expect, test } from "vitest";
import { decodeText } from "@/lib/common/text";
import { writeParquet } from "@/lib/formats/parquet/write";
import { parseSchema } from "@/lib/sql/parser/parse";
import { col, project } from "@/lib/sql/plan/build";
import { analyze } from "@/lib/sql/query";
import { tableFromRows } from "@/lib/sql/runtime/arrow-table";
import { simpleString } from "@/lib/sql/types/text";
import { CHECKPOINT, IN, SCHEMAS, streamLab, type StreamLab } from "@/lib/testing/streams";

const JSON_FILES = { "cloudFiles.format": "json" };
const TYPED = { "cloudFiles.inferColumnTypes": "true" };
const MERGE = { options: { mergeSchema: "true" } };
const mode = (name: string) => ({ "cloudFiles.schemaEvolutionMode": name });
const rescued = (fields: object, file: string) => JSON.stringify({ ...fields, _file_path: `${IN}/${file}` });
const versions = (lab: StreamLab) => lab.files.list(`${SCHEMAS}/_schemas`).map(({ name }) => name);

async function schemaOf(lab: StreamLab, options = {}, declared?: string) {
  return simpleString((await analyze(lab.context, await lab.cloudFiles(options, declared))).schema).slice(
    "struct<".length,
    -1,
  );
}

function parquet(ddl: string, rows) {
  const schema = parseSchema(ddl);
  return writeParquet(schema, tableFromRows(schema, rows));
}

describe("inference", () => {
  const NESTED = '{"z":1,"user":{"age":"7","name":"A"},"tags":[{"n":"1"}],"m":{"k":"2"},"f":1.5}';

  test.each([
    [{}, { "a.csv": "z,a\n1,2.5" }, "z:string,a:string,_rescued_data:string"],
    [
      TYPED,
      { "a.csv": "z,a,s\n1,2.5,1", "b.csv": "s,new\nx,3" },
      "z:int,a:double,s:string,new:int,_rescued_data:string",
    ],
    [{ header: "false" }, { "a.csv": "1,2" }, "_c0:string,_c1:string,_rescued_data:string"],
    [{ rescuedDataColumn: "extra" }, { "a.csv": "a\n1" }, "a:string,extra:string"],
    [{ "cloudFiles.rescuedDataColumn": "extra", ...mode("none") }, { "a.csv": "a\n1" }, "a:string,extra:string"],
    [mode("none"), { "a.csv": "a\n1" }, "a:string"],
    [JSON_FILES, { "a.json": NESTED }, "f:string,m:string,tags:string,user:string,z:string,_rescued_data:string"],
    [JSON_FILES, { "a.json": '{"id":1}\n{"ID":2}' }, "id:string,_rescued_data:string"],
    [
      { ...JSON_FILES, ...TYPED },
      { "a.json": '{"n":1,"f":1.5,"o":{"b":true}}' },
      "f:double,n:bigint,o:struct<b:boolean>,_rescued_data:string",
    ],
    [
      {
        ...JSON_FILES,
        ...TYPED,
        "cloudFiles.schemaHints": "user.age INT, tags.element.n INT, m MAP<STRING,INT>, later DATE",
      },
      { "a.json": NESTED },
      "f:double,m:map<string,int>,tags:array<struct<n:int>>,user:struct<age:int,name:string>,z:bigint,later:date,_rescued_data:string",
    ],
    [{}, { "y=2024/m=1/a.csv": "a\n1" }, "a:string,y:string,m:string,_rescued_data:string"],
    [{ "cloudFiles.schemaHints": "y INT" }, { "y=2024/a.csv": "a\n1" }, "a:string,y:int,_rescued_data:string"],
    [{}, { "y=2024/a.csv": "a\n1", "m=1/b.csv": "a\n1" }, "a:string,_rescued_data:string"],
    [{ "cloudFiles.partitionColumns": "" }, { "y=2024/a.csv": "a\n1" }, "a:string,_rescued_data:string"],
    [{ "cloudFiles.format": "text" }, { "a.txt": "x" }, "value:string"],
    [
      { "cloudFiles.format": "binaryFile" },
      { "a.bin": "x" },
      "path:string,modificationTime:timestamp,length:bigint,content:binary",
    ],
  ])("%j over %j", async (options, files, expected) => {
    const lab = await streamLab();
    await lab.land(files);
    expect((await schemaOf(lab, options)).toLowerCase()).toBe(expected.toLowerCase());
    await lab.load(await lab.cloudFiles(options));
    expect((await lab.sql("SELECT count(*) > 0 FROM bronze"))[0][0]).toBe(true);
  });

  test("the schema is stored at load(), and later starts reuse it", async () => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "a\n1" });
    await lab.cloudFiles();
    const [version, line] = decodeText(await lab.files.read(`${SCHEMAS}/_schemas/0`)).split("\n");
    expect([version, JSON.parse(JSON.parse(line).dataSchemaJson).fields[0].name]).toEqual(["v1", "a"]);
    await lab.land({ "b.csv": "a,b\n1,2" });
    expect(await schemaOf(lab, TYPED)).toBe("a:string,_rescued_data:string");
    expect(await schemaOf(lab, { "cloudFiles.schemaHints": "a INT" })).toBe("a:int,_rescued_data:string");
    expect(versions(lab)).toEqual(["0", "1"]);
  });

  test("the sample is the newest files", async () => {
    const lab = await streamLab();
    await lab.land({ "z.csv": "old\n1", "a.csv": "new\n1" });
    await lab.sql("SET spark.databricks.cloudFiles.schemaInference.sampleSize.numFiles = 1");
    expect(await schemaOf(lab)).toBe("new:string,_rescued_data:string");
  });

  test("hints are unused beside a declared schema", async () => {
    expect(await schemaOf(await streamLab(), { "cloudFiles.schemaHints": "a INT, b INT" }, "a STRING")).toBe(
      "a:string",
    );
  });

  test("a listed partition column is null where its folder is absent, and partitions never evolve", async () => {
    const lab = await streamLab();
    const options = { "cloudFiles.partitionColumns": "y, m", "cloudFiles.schemaLocation": CHECKPOINT };
    await lab.land({ "y=2024/a.csv": "a\n1" });
    await lab.load(await lab.cloudFiles(options));
    await lab.land({ "y=2025/m=2/d=3/b.csv": "a\n2" });
    await lab.load(await lab.cloudFiles(options));
    expect(await lab.sql("SELECT * FROM bronze")).toEqual([
      ["1", "2024", null, null],
      ["2", "2025", "2", null],
    ]);
  });

  test.each([
    [{ "cloudFiles.format": "xml" }, undefined, "NOT_SUPPORTED_IN_LAB"],
    [{ "cloudFiles.format": "binaryFile", ...mode("rescue") }, undefined, "CF_UNSUPPORTED_SCHEMA_EVOLUTION_MODE"],
    [mode("addNewColumns"), "a INT", "CF_ADD_NEW_NOT_SUPPORTED"],
    [mode("addNewColumnsWithTypeWidening"), "a INT", "CF_ADD_NEW_NOT_SUPPORTED"],
    [mode("sometimes"), undefined, "INVALID_OPTION_VALUE"],
    [{}, undefined, "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE"],
    [{}, "a ARRAY<INT>", "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"],
    [{}, "a INT, A INT", "COLUMN_ALREADY_EXISTS"],
    [{ "cloudFiles.queueUrl": "x" }, "a INT", "NOT_SUPPORTED_IN_LAB"],
  ])("%j with the schema %j is refused", async (options, declared, condition) => {
    await expect((await streamLab()).cloudFiles(options, declared)).rejects.toMatchObject({ condition });
  });
});

describe("evolution", () => {
  async function drifted(options: object, declared?: string) {
    const lab = await streamLab();
    const run = async (writer = {}) =>
      lab.load(await lab.cloudFiles({ ...TYPED, header: "true", ...options }, declared), writer);
    await lab.land({ "a.csv": "id,n\n1,10" });
    await run();
    await lab.land({ "b.csv": "id,n,channel\n2,two,web" });
    return { lab, run, second: async () => (await lab.sql("SELECT * FROM bronze WHERE id = 2"))[0] };
  }

  test("addNewColumns stores the schema and fails once; the table then needs mergeSchema", async () => {
    const { lab, run, second } = await drifted({});
    await expect(run(MERGE)).rejects.toThrow(
      /^\[STREAM_FAILED\].*\[UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE\].*\[channel\].*b\.csv.*automatic retry: true/,
    );
    expect([versions(lab), await second()]).toEqual([["0", "1"], undefined]);
    await expect(run()).rejects.toThrow("DELTA_METADATA_MISMATCH");
    await run(MERGE);
    expect(await second()).toEqual([2, null, rescued({ n: "two" }, "b.csv"), "web"]);
  });

  test("failOnNewColumns fails on every start, until a hint names the column", async () => {
    const { lab, run, second } = await drifted(mode("failOnNewColumns"));
    for (let i = 0; i < 2; i++) await expect(run(MERGE)).rejects.toThrow("automatic retry: false");
    expect(versions(lab)).toEqual(["0"]);
    await lab.load(
      await lab.cloudFiles({ ...mode("failOnNewColumns"), "cloudFiles.schemaHints": "channel STRING" }),
      MERGE,
    );
    expect(await second()).toEqual([2, null, rescued({ n: "two" }, "b.csv"), "web"]);
  });

  const BOTH = [2, null, rescued({ n: "two", channel: "web" }, "b.csv")];
  test.each([
    [mode("rescue"), undefined, BOTH],
    [mode("rescue"), "id INT, n INT", BOTH],
    [mode("none"), undefined, [2, null]],
    [{}, "id INT, n INT", [2, null]],
    [{ rescuedDataColumn: "_rescued_data" }, "id INT, n INT", BOTH],
  ])("%j with the schema %j carries on", async (options, declared, expected) => {
    const { run, second } = await drifted(options, declared);
    await run();
    expect(await second()).toEqual(expected);
  });

  test("a nested JSON field is added in its struct, and a name in another case is rescued", async () => {
    const lab = await streamLab();
    const run = async () => lab.load(await lab.cloudFiles({ ...JSON_FILES, ...TYPED }), MERGE);
    await lab.land({ "a.json": '{"id":1,"user":{"b":1}}' });
    await run();
    await lab.land({ "b.json": '{"ID":2}' });
    await run();
    await lab.land({ "c.json": '{"id":3,"user":{"a":"x"}}' });
    await expect(run()).rejects.toThrow(/NEW_FIELDS_IN_RECORD_WITH_FILE_PATH.*"user.a":"x"/);
    await run();
    expect(await lab.sql("SELECT * FROM bronze")).toEqual([
      [1, [1, null], null],
      [null, null, rescued({ ID: 2 }, "b.json")],
      [3, [null, "x"], null],
    ]);
  });

  test.each([
    ["a.csv", "n\n1", "n\n3000000000", {}, "bigint"],
    ["a.csv", "n\n1", "n\n123.45", {}, "double"],
    ["a.json", '{"n":1.5}', '{"n":1234.5}', JSON_FILES, "decimal(5,1)"],
    ["a.parquet", ["n INT", 1], ["n DECIMAL(5,2)", 12345n], { "cloudFiles.format": "parquet" }, "decimal(12,2)"],
    ["a.json", '{"n":1}', '{"n":1.25}', JSON_FILES, "decimal(22,2)"],
    ["a.parquet", ["n FLOAT", 1], ["n DOUBLE", 0.1], { "cloudFiles.format": "parquet" }, "double"],
    ["a.parquet", ["n SMALLINT", 1], ["n INT", 70000], { "cloudFiles.format": "parquet" }, "int"],
    ["a.parquet", ["n DATE", 1], ["n TIMESTAMP_NTZ", 5n], { "cloudFiles.format": "parquet" }, "timestamp_ntz"],
  ])("widening in %s from %o to %o", async (name, first, second, options, expected) => {
    const lab = await streamLab();
    const contents = (given) => (typeof given === "string" ? given : parquet(given[0], [[given[1]]]));
    const run = async () =>
      lab.load(await lab.cloudFiles({ ...TYPED, ...mode("addNewColumnsWithTypeWidening"), ...options }), MERGE);
    await lab.land({ [name]: contents(first) });
    await run();
    await lab.land({ [`later-${name}`]: contents(second) });
    await expect(run()).rejects.toThrow("UNKNOWN_FIELD_EXCEPTION");
    await lab.sql("ALTER TABLE bronze SET TBLPROPERTIES ('delta.enableTypeWidening' = true)");
    await run();
    expect(await lab.sql("SELECT typeof(min(n)), count(n), count(_rescued_data) FROM bronze")).toEqual([
      [expected, 2, 0],
    ]);
  });

  test.each([
    ["a word", {}, "many"],
    ["a hinted column", { "cloudFiles.schemaHints": "n INT" }, "3000000000"],
  ])("widening leaves %s to be rescued", async (_, options, value) => {
    const lab = await streamLab();
    await lab.land({ "a.csv": "n\n1" });
    const stream = await lab.cloudFiles({ ...TYPED, ...mode("addNewColumnsWithTypeWidening"), ...options });
    await lab.land({ "b.csv": `n\n${value}` });
    await lab.load(stream);
    expect(await lab.sql("SELECT * FROM bronze")).toEqual([
      [1, null],
      [null, rescued({ n: value }, "b.csv")],
    ]);
  });
});

test.each([
  [
    {},
    [
      [1, null],
      [null, rescued({ n: "two" }, "b.json")],
      [null, null],
    ],
  ],
  [
    { mode: "DROPMALFORMED" },
    [
      [1, null],
      [null, rescued({ n: "two" }, "b.json")],
    ],
  ],
  [
    { badRecordsPath: `${IN}_bad` },
    [
      [1, null],
      [null, rescued({ n: "two" }, "b.json")],
    ],
  ],
  [{ mode: "FAILFAST" }, "MALFORMED_RECORD_IN_PARSING"],
])("with rescue on, %j acts on a broken record and not on a mismatch", async (options, expected) => {
  const lab = await streamLab();
  await lab.land({ "b.json": '{"n":1}\n{"n":"two"}\n{"n":' });
  const outcome = await lab
    .cloudFiles({ ...JSON_FILES, "cloudFiles.schemaHints": "n INT", ...options })
    .then((stream) => lab.load(stream))
    .then(
      () => lab.sql("SELECT * FROM bronze"),
      (error) => error.message,
    );
  expect(outcome).toEqual(typeof expected === "string" ? expect.stringContaining(expected) : expected);
});

test("a hint of _corrupt_record keeps a broken record's text, and lineage is not nullable", async () => {
  const lab = await streamLab();
  await lab.land({ "a.json": '{"n":1}\n{"n":' });
  const stream = await lab.cloudFiles({ ...JSON_FILES, "cloudFiles.schemaHints": "_corrupt_record STRING" });
  const rows = project(stream, [col("_corrupt_record"), col("_metadata", "file_path")]);
  expect((await analyze(lab.context, rows)).schema.fields[1].nullable).toBe(false);
  await lab.load(rows);
  expect(await lab.sql("SELECT * FROM bronze")).toEqual([
    [null, `${IN}/a.json`],
    ['{"n":', `${IN}/a.json`],
  ]);
});

test.each([
  ["/tmp/in", "DBFS_DISABLED"],
  ["/Volumes/workspace/default/nowhere/in", "UC_VOLUME_NOT_FOUND"],
])("serverless refuses the path %s", async (path, condition) => {
  const lab = await streamLab({ compute: "serverless" });
  await expect(lab.cloudFiles({}, "a INT", path)).rejects.toMatchObject({ condition });
});

test("a file skipped by ignoreCorruptFiles is recorded as such", async () => {
  const lab = await streamLab();
  await lab.land({ "a.parquet": parquet("n INT", [[1]]), "b.parquet": "not Parquet" });
  await lab.load(await lab.cloudFiles({ "cloudFiles.format": "parquet", ignoreCorruptFiles: "true" }));
  const states = await lab.sql(`SELECT ingestion_state FROM cloud_files_state('${CHECKPOINT}')`);
  expect(states.flat()).toEqual(["INGESTED", "SKIPPED_CORRUPTED"]);
});

test.each([
  [{ header: "true", rescuedDataColumn: "r" }, [["A", "B", rescued({ c: "C" }, "f.csv")]]],
  [{ header: "true" }, [["B", "A"]]],
  [
    {},
    [
      ["b", "a"],
      ["B", "A"],
    ],
  ],
])("a declared schema with %j binds CSV columns as Databricks does", async (options, expected) => {
  const lab = await streamLab();
  await lab.land({ "f.csv": "b,a,c\nB,A,C" });
  await lab.load(await lab.cloudFiles(options, "a STRING, b STRING"));
  expect(await lab.sql("SELECT * FROM bronze")).toEqual(expected);
});

test("a partition column cannot be given a nested type, and no such schema is stored", async () => {
  const lab = await streamLab();
  await lab.land({ "m=1/a.csv": "id\n1" });
  const refusal = "INVALID_PARTITION_COLUMN_DATA_TYPE";
  await expect(lab.cloudFiles({ "cloudFiles.schemaHints": "m MAP<STRING, INT>" })).rejects.toThrow(refusal);
  await expect(lab.sql(`SELECT * FROM read_files('${IN}', schema => 'id INT, m ARRAY<INT>')`)).rejects.toThrow(refusal);
  await lab.load(await lab.cloudFiles());
  expect(await lab.sql("SELECT m FROM bronze")).toEqual([["1"]]);
});

test("a folder's value that does not fit its partition column is rescued, or named when nothing rescues", async () => {
  const lab = await streamLab();
  const options = { "cloudFiles.inferColumnTypes": "true" };
  await lab.land({ "day=1/a.csv": "n\n1" });
  await lab.load(await lab.cloudFiles(options));
  await lab.land({ "day=late/b.csv": "n\n2\nx", "day=2/c.csv": "n\ny" });
  await lab.load(await lab.cloudFiles(options));
  expect(await lab.sql("SELECT n, day, _rescued_data FROM bronze")).toEqual([
    [1, 1, null],
    [2, null, `{"day":"late","_file_path":"${IN}/day=late/b.csv"}`],
    [null, null, `{"n":"x","day":"late","_file_path":"${IN}/day=late/b.csv"}`],
    [null, 2, `{"n":"y","_file_path":"${IN}/day=2/c.csv"}`],
  ]);
  await expect(lab.sql(`SELECT * FROM read_files('${IN}', schema => 'n STRING, day INT')`)).rejects.toThrow(
    /INVALID_PARTITION_VALUE.*'late'/,
  );
});
