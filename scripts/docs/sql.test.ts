import { beforeAll, describe, expect, test } from "vitest";
import { testEngine, type TestEngine } from "@/lib/testing/engine";
import { FOLDER, SET_UP, SQL_TOPICS } from "./sql";

let engine: TestEngine;
const cell = (text: string) => engine.request("runSqlCell", { text });

beforeAll(async () => {
  engine = await testEngine();
  await cell(SET_UP);
  await engine.put(`${FOLDER}/1.json`, '{"a": 1}');
});

describe.each(SQL_TOPICS)("$name", ({ works, refused }) => {
  test.each(Object.entries(works))("%s works", async (_, example) => {
    await expect(cell(example)).resolves.toBeDefined();
  });

  test.each(Object.entries(refused))("%s is refused", async (_, example) => {
    await expect(cell(example)).rejects.toMatchObject({ condition: "NOT_SUPPORTED_IN_LAB" });
  });
});
