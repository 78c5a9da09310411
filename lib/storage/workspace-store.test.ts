import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { decodeText, encodeText } from "@/lib/common/text";
import { FailingBackend } from "@/lib/testing/failing-backend";
import { exportWorkspace, importWorkspace } from "./archive";
import { WorkspaceStore } from "./workspace-store";

const write = (path: string, text: string, more = {}) => ({
  kind: "write" as const,
  path,
  bytes: encodeText(text),
  ...more,
});

async function contents(store: WorkspaceStore) {
  const pairs = store.walk("/").map(async ({ path }) => [path, decodeText(await store.read(path))]);
  return Object.fromEntries(await Promise.all(pairs));
}

async function filled(backend = new FailingBackend()) {
  const store = await WorkspaceStore.open(backend);
  await store.apply([write("/a/b.csv", "b"), write("/a/c/d", "d", { asRecord: true }), write("/empty", "")]);
  return store;
}

const FILLED = { "/a/b.csv": "b", "/a/c/d": "d", "/empty": "" };

test("files and their folders are there after reopening", async () => {
  const backend = new FailingBackend();
  await filled(backend);
  const store = await WorkspaceStore.open(backend);
  expect(await contents(store)).toEqual(FILLED);
  expect(store.list("/a").map(({ name, isDirectory }) => [name, isDirectory])).toEqual([
    ["b.csv", false],
    ["c", true],
  ]);
});

test.each([
  ["FILE_ALREADY_EXISTS", write("/a/b.csv", "again")],
  ["NOT_A_DIRECTORY", write("/a/b.csv/inside", "x")],
  ["IS_A_DIRECTORY", write("/a/c", "x", { overwrite: true })],
  ["FILE_NOT_FOUND", { kind: "move" as const, from: "/none", to: "/x" }],
  ["COPY_INTO_ITSELF", { kind: "move" as const, from: "/a", to: "/a/c/e" }],
])("a list of changes that ends in %s stores none of them", async (condition, bad) => {
  const store = await filled();
  await expect(store.apply([write("/new/file", "x"), { kind: "remove", path: "/empty" }, bad])).rejects.toThrow(
    condition,
  );
  expect(await contents(store)).toEqual(FILLED);
  expect(store.stat("/new")).toBeUndefined();
});

test("of two writers to one new path, one wins", async () => {
  const store = await filled();
  const results = await Promise.allSettled([store.apply([write("/x", "1")]), store.apply([write("/x", "2")])]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
});

test.each([0, 1])("a full disk at operation %i keeps the last good state and frees what was written", async (after) => {
  const backend = new FailingBackend();
  const store = await filled(backend);
  const packs = await backend.listPacks();
  backend.fail({ after, kind: "full" });
  await expect(store.apply([write("/a/b.csv", "new", { overwrite: true })])).rejects.toThrow("LAB_STORAGE_FULL");
  expect(await contents(store)).toEqual(FILLED);
  expect(await backend.listPacks()).toEqual(packs);
});

test("bytes left by a crash are removed on opening, and lost bytes are named", async () => {
  const backend = new FailingBackend();
  const store = await filled(backend);
  const [pack] = await backend.listPacks();
  backend.fail({ after: 1, kind: "crashBefore" });
  await expect(store.apply([write("/x", "x")])).rejects.toThrow("crashed");
  backend.fail(undefined);
  const reopened = await WorkspaceStore.open(backend);
  expect(await backend.listPacks()).toEqual([pack]);

  await backend.removePack(pack);
  expect((await reopened.missingFiles()).map(({ path }) => path)).toEqual(["/a/b.csv"]);
  await expect(reopened.read("/a/b.csv")).rejects.toThrow("LAB_STORAGE_DAMAGED");
});

test("the queue of arrivals never reuses a number", async () => {
  const backend = new FailingBackend();
  const store = await filled(backend);
  const seen = store.sequence;
  await store.apply([{ kind: "remove", path: "/empty" }]);
  const reopened = await WorkspaceStore.open(backend);
  await reopened.apply([write("/late", "x"), write("/gone", "x"), { kind: "move", from: "/gone", to: "/moved" }]);
  expect(reopened.arrivalsAfter(seen).map(({ path }) => path)).toEqual(["/late", "/moved"]);
});

test("a snapshot keeps removed files, through an archive too", async () => {
  const backend = new FailingBackend();
  const store = await filled(backend);
  await store.takeSnapshot("before");
  await store.apply([{ kind: "remove", path: "/a" }, write("/later", "l")]);

  const copy = await WorkspaceStore.open(new FailingBackend());
  await importWorkspace(copy, await exportWorkspace(await WorkspaceStore.open(backend)));
  expect(await contents(copy)).toEqual({ "/empty": "", "/later": "l" });
  await copy.restoreSnapshot("before");
  expect(await contents(copy)).toEqual(FILLED);
});

test.each([
  ["LAB_FORMAT_TOO_NEW", (json: any) => (json.version = 2)],
  ["LAB_ARCHIVE_DAMAGED", (json: any) => (json.entries[0].path = "/../outside")],
  ["LAB_ARCHIVE_DAMAGED", (json: any) => (json.contents[0].size = 1e6)],
])("an archive refused with %s changes nothing", async (condition, edit) => {
  const store = await filled();
  const files = unzipSync(await exportWorkspace(store));
  const json = JSON.parse(decodeText(files["workspace.json"]));
  edit(json);
  await expect(
    importWorkspace(store, zipSync({ ...files, "workspace.json": encodeText(JSON.stringify(json)) })),
  ).rejects.toThrow(condition);
  expect(await contents(store)).toEqual(FILLED);
});
