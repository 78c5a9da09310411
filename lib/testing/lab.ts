import type { Note } from "@/lib/common/note";
import type { Kernel, Language, RunOutcome } from "@/lib/kernel/kernel";
import type { Output } from "@/lib/kernel/output";
import { WorkerKernel } from "@/lib/kernel/worker-kernel";
import type { Compute } from "@/lib/sql/session";
import type { TableData } from "@/lib/sql/table-data";
import type { WorkspaceStore } from "@/lib/storage/workspace-store";
import { FailingBackend } from "./failing-backend";
import { nodePlatform } from "./node-platform";

export interface CellResult {
  outcome: RunOutcome;
  /** What the cell printed to stdout. */
  text: string;
  /** The echo of its last expression. */
  echo?: string;
  /** Its last grid. */
  table?: TableData;
  error?: Output & { kind: "error" };
  notes: Note[];
  /** Grows on if a live stream shows more after the cell has ended. */
  outputs: Output[];
}

export interface TestLab {
  kernel: Kernel;
  /** Pass it to `testLab` again to reopen the workspace, as after a reload. */
  backend: FailingBackend;
  files(): WorkspaceStore;
  run(source: string, language?: Language): Promise<CellResult>;
  close(): void;
}

export interface TestLabOptions {
  backend?: FailingBackend;
  compute?: Compute;
  /** The cells of Python notebooks by path, for `%run`. The open notebook is `/test`. */
  notebooks?: Record<string, string[]>;
}

/** The real kernel, Pyodide and engine under Node. Close it when done. */
export async function testLab({
  backend = new FailingBackend(),
  compute = "classic",
  notebooks = {},
}: TestLabOptions = {}): Promise<TestLab> {
  let store: WorkspaceStore;
  const kernel = new WorkerKernel(
    {
      workspaceId: "test",
      compute,
      notebookPath: () => "/test",
      findNotebook: async (path) => notebooks[path] && { language: "python", sources: notebooks[path] },
    },
    await nodePlatform(backend, (opened) => (store = opened)),
  );
  const outputsByCell = new Map<string, Output[]>();
  await new Promise<void>((ready, failed) =>
    kernel.subscribe((event) => {
      if (event.kind === "output") outputsByCell.get(event.cellId)?.push(event.output);
      if (event.kind === "state" && event.state.phase === "ready") ready();
      if (event.kind === "state" && event.state.phase === "failed") failed(new Error(event.state.message));
    }),
  );
  return {
    kernel,
    backend,
    files: () => store,
    close: () => kernel.dispose(),
    async run(source, language = "python") {
      const id = `cell-${outputsByCell.size}`;
      const outputs: Output[] = [];
      outputsByCell.set(id, outputs);
      const outcome = await kernel.run({ id, source, language });
      return {
        outcome,
        outputs,
        text: outputs
          .map((output) => (output.kind === "text" && output.stream === "stdout" ? output.text : ""))
          .join(""),
        echo: outputs.findLast((output) => output.kind === "result")?.text,
        table: outputs.findLast((output) => output.kind === "table")?.table,
        error: outputs.find((output) => output.kind === "error"),
        notes: outputs.filter((output) => output.kind === "note").map(({ note }) => note),
      };
    },
  };
}
