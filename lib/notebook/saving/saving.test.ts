import { expect, test } from "vitest";
import { newNotebook, type Notebook } from "../notebook";
import { createNotebookStore } from "../store";
import { Autosave } from "./autosave";
import formatOne from "./fixtures/format-1.json";
import { LastEdits } from "./last-edits";
import { NewerFormatError, NOTEBOOK_FORMAT, NotebookLibrary } from "./library";
import { memoryRecords } from "./records";
import { loadWithLastEdits } from "./saved-notebooks";

const RESULT = [{ kind: "result" as const, text: "1" }];

async function browser() {
  const library = new NotebookLibrary(memoryRecords());
  const items = new Map<string, string>();
  const lastEdits = new LastEdits(() => ({
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  }));
  const cells = [
    { id: "a", source: "a", outputs: RESULT },
    { id: "b", source: "b", outputs: [] },
  ];
  await library.save(newNotebook({ id: "n", name: "orders", cells }));
  const load = async () => (await loadWithLastEdits("n", library, lastEdits))!;
  async function openTab(through = Promise.resolve(library)) {
    const store = createNotebookStore(await load());
    const autosave = new Autosave(store, through, lastEdits);
    autosave.watch();
    return { store, autosave };
  }
  return { library, items, load, openTab };
}

const sources = ({ cells }: Pick<Notebook, "cells"> | { cells: { source: string }[] }) =>
  cells.map(({ source }) => source);

test("edits and outputs are saved, and a deleted cell's outputs go with it", async () => {
  const { library, load, openTab } = await browser();
  const { store, autosave } = await openTab();
  store.actions.setSource("a", "edited");
  await autosave.flush();
  expect((await load()).cells[0]).toEqual({ id: "a", source: "edited", outputs: RESULT });
  store.actions.deleteCell("a");
  await autosave.flush();
  expect(await library.records.entries("outputs/")).toEqual([]);
  store.actions.undoDelete();
  await autosave.flush();
  expect((await load()).cells[0].outputs).toEqual(RESULT);
});

test("an edit is kept when the tab closes before the save can happen", async () => {
  const { items, load, openTab } = await browser();
  const { store, autosave } = await openTab(new Promise(() => {}));
  store.actions.setSource("a", "last words");
  autosave.saveBeforeClosing();
  expect((await load()).cells[0]).toEqual({ id: "a", source: "last words", outputs: RESULT });
  expect(items.size).toBe(0);
});

test("a tab that takes over shows the other's edits and carries on from them", async () => {
  const { load, openTab } = await browser();
  const [first, second] = [await openTab(), await openTab()];
  second.store.setState({ kernelState: { phase: "inUseElsewhere" }, isElsewhere: true });
  first.store.actions.setSource("a", "from the first");
  await first.autosave.flush();
  second.store.setState({ kernelState: { phase: "ready" } });
  await second.autosave.flush();
  second.store.actions.setSource("b", "from the second");
  await second.autosave.flush();
  expect(sources(await load())).toEqual(["from the first", "from the second"]);
});

test("when two tabs do both save, both versions are kept", async () => {
  const { library, openTab } = await browser();
  const [first, second] = [await openTab(), await openTab()];
  first.store.actions.setSource("a", "one");
  second.store.actions.setSource("a", "two");
  await first.autosave.flush();
  await second.autosave.flush();
  expect((await library.list()).map((each) => `${each.name}: ${sources(each)}`).sort()).toEqual([
    "orders (edits from another tab): two,b",
    "orders: one,b",
  ]);
  expect(second.store.getState().notice?.text).toContain("changed in another tab");
});

test("a full disk is reported, leaves the last good state, and clears with the next save", async () => {
  const { library, load, openTab } = await browser();
  const { store, autosave } = await openTab();
  const { update } = library.records;
  library.records.update = () => Promise.reject(new DOMException("", "QuotaExceededError"));
  store.actions.setSource("a", "edited");
  await autosave.flush();
  expect(store.getState().notice?.text).toContain("storage is full");
  expect(sources(await load())).toEqual(["a", "b"]);
  library.records.update = update;
  await autosave.flush();
  expect(sources(await load())).toEqual(["edited", "b"]);
  expect(store.getState().notice).toBeUndefined();
});

test("a notebook whose storage was cleared is saved again whole", async () => {
  const { library, load, openTab } = await browser();
  const { store, autosave } = await openTab();
  await library.remove("n");
  store.actions.setSource("b", "edited");
  await autosave.flush();
  expect((await load()).cells).toEqual(store.getState().notebook.cells);
});

test("a notebook from a newer version is refused untouched", async () => {
  const { library } = await browser();
  const newer = { format: NOTEBOOK_FORMAT + 1, pages: [] };
  await library.records.update("", () => new Map([["notebook/n", newer]]));
  await expect(library.load("n")).rejects.toThrow(NewerFormatError);
  await expect(library.save(newNotebook({ id: "n" }))).rejects.toThrow(NewerFormatError);
  await expect(library.remove("n")).rejects.toThrow(NewerFormatError);
  expect(await library.records.get("notebook/n")).toBe(newer);
  expect(await library.list()).toEqual([]);
});

test("records of format 1 open whole", async () => {
  const library = new NotebookLibrary(memoryRecords());
  await library.records.update("", () => new Map(Object.entries(formatOne)));
  expect(await library.load("orders")).toEqual({
    ...formatOne["notebook/orders"].notebook,
    cells: [
      { id: "intro", source: "%md\n# Orders", outputs: [] },
      { id: "count", source: "%sql\nSELECT 8 AS n", title: "Count", outputs: formatOne["outputs/orders/count"] },
    ],
  });
});
