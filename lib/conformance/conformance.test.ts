/** Runs cells whose output was recorded from real Spark. `CASES=csv,json` picks files of cases/. */
import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { testLab, type TestLab } from "@/lib/testing/lab";
import { KNOWN_DIFFERENCES } from "./known-differences";

interface Case {
  id: string;
  code: string;
  stdout: string;
}

const FOLDER = new URL("cases/", import.meta.url);
const AREAS = readdirSync(FOLDER).map((file) => file.replace(/\.jsonl$/, ""));

/** Gives each case the names that it had when it was recorded. There, `put` prints nothing. */
const HARNESS = `
import contextlib, io, itertools, types

spark.sql("CREATE VOLUME cases")
folders = (f"/Volumes/workspace/default/cases/{number}" for number in itertools.count())

def put(*args):
    with contextlib.redirect_stdout(io.StringIO()):
        return dbutils.fs.put(*args)

def run_case(code):
    folder = next(folders)
    dbutils.fs.mkdirs(folder)
    quiet = types.SimpleNamespace(fs=types.SimpleNamespace(put=put))
    try:
        exec(code, {"__name__": "__main__", "spark": spark, "dbutils": quiet, "DIR": folder})
    finally:
        for query in spark.streams.active:
            query.stop()
`;

function casesOf(area: string): Case[] {
  const lines = readFileSync(new URL(`${area}.jsonl`, FOLDER), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

let lab: TestLab;

beforeAll(async () => {
  lab = await testLab();
  expect((await lab.run(HARNESS)).error).toBeUndefined();
});
afterAll(() => lab?.close());

/** What the case prints, followed by the error that ended it, if one did. */
async function outputOf(code: string): Promise<string> {
  await lab.kernel.request("resetSession", {});
  const { text, error } = await lab.run(`run_case(${JSON.stringify(code)})`);
  return error ? `${text}${error.name}: ${error.message}` : text;
}

describe.each(process.env.CASES?.split(",") ?? AREAS)("%s", (area) => {
  for (const { id, code, stdout } of casesOf(area)) {
    test(id, async () => {
      const output = await outputOf(code);
      if (!(id in KNOWN_DIFFERENCES)) return expect(output).toBe(stdout);
      expect(output, "This case now matches Spark: remove it from known-differences.ts").not.toBe(stdout);
      expect(output).not.toContain("INTERNAL_ERROR");
      if (/refused/i.test(KNOWN_DIFFERENCES[id])) expect(output).toContain("NOT_SUPPORTED_IN_LAB");
      if (!id.endsWith("/refused")) return;
      const recorded = stdout.split("\n");
      for (const line of output.split("\n").filter((each, i) => each !== recorded[i]))
        expect(line).toContain("NOT_SUPPORTED_IN_LAB");
    });
  }
});

test("case ids are unique, and every known difference names one", () => {
  const ids = AREAS.flatMap(casesOf).map(({ id }) => id);
  expect(ids.filter((id, i) => ids.indexOf(id) !== i)).toEqual([]);
  expect(Object.keys(KNOWN_DIFFERENCES).filter((id) => !ids.includes(id))).toEqual([]);
});

/** Open-source Spark lacks these, or needs Delta for them. pyspark.test.ts has them. */
const WITHOUT_CASE = ["display", "mergeInto", "writeTo"];

test("every method of a DataFrame, a Column, a group and a window is called by a case", async () => {
  const { text } = await lab.run(`
from pyspark import sql
from pyspark.errors import lacking
for cls in (sql.DataFrame, sql.Column, sql.GroupedData, sql.Window):
    for name in dir(cls):
        member = getattr(cls, name)
        is_refused = getattr(getattr(member, "fget", member), "__code__", None) is lacking("").__code__
        if not name.startswith("_") and not is_refused:
            print(name)`);
  const code = AREAS.flatMap(casesOf).map((each) => each.code);
  const called = new Set(code.join().match(/(?<=\.)\w+/g));
  expect(text.split("\n").filter((name) => name && !called.has(name))).toEqual(WITHOUT_CASE);
});
