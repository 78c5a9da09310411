import { afterEach, describe, expect, test, vi } from "vitest";
import { LIMITS } from "@/lib/common/limits";
import type { CellToRun, Kernel, KernelEvent, RunOutcome } from "@/lib/kernel/kernel";
import { MAX_OUTPUTS } from "@/lib/kernel/output";
import { withKind } from "./cells";
import { newNotebook } from "./notebook";
import { addOutput } from "./outputs";
import { createNotebookStore, type NotebookStore } from "./store";
import { shorten, withTerminalCodesApplied } from "./terminal-text";

/** Prints each cell's source. `fail` fails, and `hang` runs until it is stopped. */
function scriptedKernel() {
  const listeners = new Set<(event: KernelEvent) => void>();
  const ran: string[] = [];
  let stop = () => {};
  const emit = (event: KernelEvent) => listeners.forEach((listener) => listener(event));
  const kernel = {
    state: { phase: "ready" },
    subscribe: (listener: any) => (listeners.add(listener), () => listeners.delete(listener)),
    async run({ id, source }: CellToRun): Promise<RunOutcome> {
      ran.push(source);
      emit({ kind: "output", cellId: id, output: { kind: "text", stream: "stdout", text: source } });
      if (source === "hang") return new Promise((end) => (stop = () => end("stopped")));
      return source === "fail" ? "error" : "ok";
    },
    stop: () => stop(),
  } as unknown as Kernel;
  return { kernel, ran, emit };
}

function open(...sources: string[]) {
  const cells = sources.map((source) => ({ id: source, source, outputs: [] }));
  const store = createNotebookStore(newNotebook({ cells }));
  const show = () =>
    store.getState().notebook.cells.map(({ id, source }) => `${source}:${store.getState().runs[id]?.status ?? "-"}`);
  return { store, actions: store.actions, show, ...scriptedKernel() };
}

const settle = () => new Promise((resume) => setTimeout(resume));

describe("running", () => {
  test("Run all waits for the kernel, skips text and stops at the first error", async () => {
    const { store, actions, show, kernel } = open("a", "%md hi", "fail", "b");
    const outcome = actions.runAll();
    expect(store.getState().isRunning).toBe(true);
    expect(show()).toEqual(["a:queued", "%md hi:-", "fail:queued", "b:queued"]);
    actions.attach(kernel);
    expect(await outcome).toBe("error");
    expect(show()).toEqual(["a:ok", "%md hi:-", "fail:error", "b:-"]);
    expect(store.getState().isRunning).toBe(false);
  });

  test("a rerun replaces the outputs, and hooks see them", async () => {
    const { actions, kernel } = open("a", "b");
    const seen: string[] = [];
    actions.attach(kernel);
    actions.addRunHooks({
      beforeRun: async (cell) => void seen.push(`before ${cell.id}`),
      afterRun: async (cell) => void seen.push(`after ${cell.id} with ${cell.outputs.length}`),
    });
    await actions.runAll();
    await actions.runCells(["a"]);
    expect(seen).toEqual(["before a", "after a with 1", "before b", "after b with 1", "before a", "after a with 1"]);
  });

  test("a hook can cancel the rest", async () => {
    const { actions, kernel, ran } = open("a", "b", "c");
    actions.attach(kernel);
    actions.addRunHooks({ beforeRun: (cell) => cell.id !== "b" });
    expect(await actions.runAll()).toBe("stopped");
    expect(ran).toEqual(["a"]);
  });

  test("Stop drops the queue, but not a run asked for just after it", async () => {
    const { actions, show, kernel } = open("hang", "a", "b");
    actions.attach(kernel);
    void actions.runAll();
    await settle();
    actions.stop();
    await actions.runCells(["b"]);
    expect(show()).toEqual(["hang:stopped", "a:-", "b:ok"]);
  });

  test("a queued cell runs its latest text, and a deleted one not at all", async () => {
    const { actions, kernel, ran } = open("a", "b", "c");
    const outcome = actions.runAll();
    actions.deleteCell("b");
    actions.setSource("c", "edited");
    actions.attach(kernel);
    await outcome;
    expect(ran).toEqual(["a", "edited"]);
  });

  test("selected text runs in its cell's language", async () => {
    const { actions, kernel, ran } = open("%sql\nSELECT 1;\nSELECT 2");
    actions.attach(kernel);
    actions.runInPlace("%sql\nSELECT 1;\nSELECT 2", "SELECT 2");
    await settle();
    expect(ran).toEqual(["%sql\nSELECT 2"]);
  });

  test("nothing is edited or run while another tab has the workspace", async () => {
    const { actions, show, kernel, emit } = open("a");
    actions.attach(kernel);
    emit({ kind: "state", state: { phase: "inUseElsewhere" } });
    actions.setSource("a", "changed");
    actions.addCell("end");
    expect(await actions.runAll()).toBe("stopped");
    expect(show()).toEqual(["a:-"]);
  });
});

describe("a brief run", () => {
  afterEach(() => void vi.useRealTimers());

  const printed = (store: NotebookStore) =>
    store.getState().notebook.cells.flatMap(({ outputs }) => outputs.map((output: any) => output.text));

  test("goes from the old outputs to the new in one change, before it counts as over", async () => {
    vi.useFakeTimers();
    const { store, actions, show, kernel } = open("a");
    actions.attach(kernel);
    await actions.runAll();
    actions.setSource("a", "b");
    const seen: string[] = [];
    store.subscribe(({ isRunning }) => seen.push(`${isRunning ? "Running" : "Ready"} ${show()} ${printed(store)}`));
    await actions.runAll();
    expect(seen).toEqual(["Running b:ok a", "Running b:ok b", "Ready b:ok b"]);
  });

  test("is drawn once it lasts, with what it has printed so far", async () => {
    vi.useFakeTimers();
    const { store, actions, show, kernel, emit } = open("hang", "a");
    actions.attach(kernel);
    const outcome = actions.runAll();
    await vi.advanceTimersByTimeAsync(100);
    expect([show(), printed(store), store.getState().isBusy]).toEqual([["hang:-", "a:-"], [], false]);
    await vi.advanceTimersByTimeAsync(100);
    expect([show(), printed(store), store.getState().isBusy]).toEqual([["hang:running", "a:queued"], ["hang"], true]);
    emit({ kind: "output", cellId: "hang", output: { kind: "text", stream: "stdout", text: " on" } });
    await vi.advanceTimersByTimeAsync(100);
    expect(printed(store)).toEqual(["hang on"]);
    actions.stop();
    await outcome;
    expect([show(), store.getState().isBusy]).toEqual([["hang:stopped", "a:-"], false]);
  });

  test("queues a cell once, though it does not yet show as queued", async () => {
    const { actions, kernel, ran } = open("a", "b");
    actions.attach(kernel);
    await Promise.all([actions.runAll(), actions.runCells(["b"])]);
    expect(ran).toEqual(["a", "b"]);
  });
});

describe("editing", () => {
  test("deleted cells come back in their places, latest first", () => {
    const { actions, show } = open("a", "b", "c");
    actions.deleteCell("b");
    actions.deleteCell("a");
    actions.undoDelete();
    expect(show()).toEqual(["a:-", "c:-"]);
    actions.undoDelete();
    expect(show()).toEqual(["a:-", "b:-", "c:-"]);
  });

  test("move, cut and paste", () => {
    const { actions, show } = open("a", "b", "c");
    actions.moveCell("a", -1);
    actions.moveCell("a", 1);
    actions.cutCell("c");
    actions.pasteCell({ before: "b" });
    expect(show()).toEqual(["c:-", "b:-", "a:-"]);
  });

  test("an edit leaves every other cell the same object", () => {
    const { store, actions } = open("a", "b");
    const [, before] = store.getState().notebook.cells;
    actions.setSource("a", "changed");
    expect(store.getState().notebook.cells[1]).toBe(before);
  });

  test("changing the language changes only the magic", () => {
    expect(withKind("%sql SELECT 1", "python", "python")).toBe("SELECT 1");
    expect(withKind("x = 1", "markdown", "python")).toBe("%md\nx = 1");
    expect(withKind("%md\nx = 1", "python", "sql")).toBe("%python\nx = 1");
  });
});

describe("outputs", () => {
  const text = (value: string) => ({ kind: "text" as const, stream: "stdout" as const, text: value });
  const stream = (rows: number) => ({
    kind: "stream" as const,
    stream: { runId: "r", state: "running" as const, batches: 1, rows },
  });
  const note = { kind: "note" as const, note: { id: "n", text: "Look" } };

  test("text joins up, a note shows once and a stream is updated in place", () => {
    const outputs = [stream(1), text("a"), text("b"), note, note, stream(2)].reduce(addOutput, []);
    expect(outputs).toEqual([stream(2), text("ab"), note]);
  });

  test("endless output ends at the limit, and the error still shows", () => {
    const error = { kind: "error" as const, name: "E", message: "", traceback: [] };
    const printed = [...Array(30).fill(text("x".repeat(100_000))), error].reduce(addOutput, []);
    expect(printed).toMatchObject([text("x".repeat(LIMITS.cellOutputCharacters)), { stream: "stderr" }, error]);
    expect(Array(1000).fill({ kind: "html", html: "" }).reduce(addOutput, [])).toHaveLength(MAX_OUTPUTS + 1);
  });

  test("a live stream keeps its line when outputs are cleared, and is stopped when its cell is deleted", () => {
    const { store, actions, kernel, emit } = open("a", "b");
    const requests: unknown[] = [];
    actions.attach({ ...kernel, request: async (...request) => requests.push(request) as any });
    for (const output of [text("x"), stream(1)]) emit({ kind: "output", cellId: "a", output });
    emit({ kind: "state", state: { phase: "ready" } });
    actions.clearOutputs();
    expect(store.getState().notebook.cells[0].outputs).toEqual([stream(1)]);
    actions.deleteCell("a");
    expect(requests).toEqual([["stopStream", { runId: "r" }]]);
  });

  test("a saved stream is not shown as running", () => {
    const store = createNotebookStore(newNotebook({ cells: [{ id: "a", source: "", outputs: [stream(1)] }] }));
    expect(store.getState().notebook.cells[0].outputs).toMatchObject([{ stream: { state: "stopped" } }]);
  });

  test("printed text is shown as a terminal would, and long text by its ends", () => {
    expect(withTerminalCodesApplied("1%\r50%\r100%\n\u001b[1mdone\u001b[0m\r\n")).toBe("100%\ndone\n");
    expect(shorten(`first\n${"line\n".repeat(100_000)}last`)).toMatch(
      /^first\n[^]{9000,10000}characters not shown[^]*last$/,
    );
  });
});
