import { expect, test } from "vitest";
import { testEngine } from "@/lib/testing/engine";
import { variantText } from "./variant";

test("text without marks of type, as stored tables may hold it, shows as it is", () => {
  const stored = '{"a":[10,1.5,100.0,1.5E10,"NaN"],"b":"1.50e0 \\"2E0\\" \\\\/"}';
  expect(variantText(stored)).toBe(stored);
});

test("a table keeps the types inside a VARIANT", async () => {
  const { sql } = await testEngine();
  await sql("CREATE TABLE t AS SELECT to_variant_object(struct(DATE'2024-02-29' d, 10.0 m, 1.5D x)) AS v");
  expect(await sql("SELECT to_json(v), schema_of_variant(v) FROM t")).toEqual([
    ['{"d":"2024-02-29","m":10,"x":1.5}', "OBJECT<d: DATE, m: DECIMAL(2,0), x: DOUBLE>"],
  ]);
});
