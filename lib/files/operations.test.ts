import { beforeEach, expect, test } from "vitest";
import { testEngine, type TestEngine } from "@/lib/testing/engine";

const V = "/Volumes/workspace/default/v";
let engine: TestEngine;
const paths = () =>
  engine.files
    .walk(V)
    .map(({ path }) => path.slice(V.length))
    .sort();

beforeEach(async () => {
  engine = await testEngine();
  await engine.sql("CREATE VOLUME v");
  await engine.request("fsPut", { path: `${V}/in/a.txt`, contents: "héllo" });
});

test("ls gives one level, with dbfs: and a slash after folders", async () => {
  expect(await engine.request("fsList", { path: V })).toMatchObject([{ path: `dbfs:${V}/in/`, name: "in/", size: 0 }]);
  const [file] = await engine.request("fsList", { path: `dbfs:${V}/in/a.txt` });
  expect([file.name, file.size, file.modificationTime % 1000]).toEqual(["a.txt", 6, 0]);
  await expect(engine.request("fsList", { path: `${V}/out` })).rejects.toThrow("FileNotFoundException");
  expect((await engine.request("fsList", { path: "/" })).map(({ name }) => name)).toEqual(["Volumes/"]);
});

test("put overwrites only when told to, and head can cut", async () => {
  const path = `${V}/in/a.txt`;
  await expect(engine.request("fsPut", { path, contents: "x" })).rejects.toThrow("FileAlreadyExistsException");
  expect(await engine.request("fsPut", { path, contents: "née", overwrite: true })).toBe(4);
  expect(await engine.request("fsHead", { path, maxBytes: 3 })).toEqual({ text: "né", isTruncated: true });
});

test("a folder needs recurse", async () => {
  await expect(engine.request("fsRemove", { path: `${V}/in` })).rejects.toThrow("recurse");
  await expect(engine.request("fsCopy", { from: `${V}/in`, to: `${V}/out` })).rejects.toThrow("recurse");
  await engine.request("fsCopy", { from: `${V}/in`, to: `${V}/out`, recurse: true });
  expect(await engine.request("fsRemove", { path: `${V}/in`, recurse: true })).toBe(true);
  expect(await engine.request("fsRemove", { path: `${V}/in` })).toBe(false);
  expect(paths()).toEqual(["/out/a.txt"]);
});

test("a file moves into a folder, and never onto itself", async () => {
  await expect(engine.request("fsMove", { from: `${V}/in/a.txt`, to: `${V}/in` })).rejects.toThrow("itself");
  await engine.request("fsMove", { from: `${V}/in/a.txt`, to: `${V}/new/` });
  expect(paths()).toEqual(["/new/a.txt"]);
});

test("volumes come and go only through SQL", async () => {
  await expect(engine.request("fsMkdirs", { path: `${V}2/x` })).rejects.toThrow("UC_VOLUME_NOT_FOUND");
  for (const path of ["/", "/Volumes/workspace"]) {
    await expect(engine.request("fsRemove", { path, recurse: true })).rejects.toThrow("PERMISSION_DENIED");
  }
  await engine.request("fsRemove", { path: V, recurse: true });
  expect(await engine.request("fsList", { path: V })).toEqual([]);
});
