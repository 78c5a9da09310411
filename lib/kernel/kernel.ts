/** The page's view of the two workers: one open notebook on one workspace. */
import type { EngineMethod, EngineParams, EngineResult } from "@/lib/engine/protocol";
import type { EngineEvent } from "@/lib/session/events";
import type { Compute } from "@/lib/sql/session";
import type { Output } from "./output";

export type Language = "python" | "sql";

export type KernelState =
  | { phase: "starting"; label: string; fraction: number }
  /** `notice` is set when work will not be kept, as in a private window, or some was found missing. */
  | { phase: "ready"; notice?: string }
  /** Another tab has this workspace. `takeOver` moves it here. */
  | { phase: "inUseElsewhere" }
  | { phase: "failed"; message: string };

export interface CellToRun {
  id: string;
  /** The whole text, with its magic line when it has one. */
  source: string;
  /** The notebook's default language. */
  language: Language;
}

/** `exited` follows `dbutils.notebook.exit`: the cell is fine, and later cells are skipped. */
export type RunOutcome = "ok" | "error" | "stopped" | "exited";

export type KernelEvent =
  | { kind: "state"; state: KernelState }
  | { kind: "output"; cellId: string; output: Output }
  | Exclude<EngineEvent, { kind: "note" | "stream" }>;

export interface KernelOptions {
  workspaceId: string;
  /** Works in memory, apart from all saved work: for previews and for opening a hand-in. */
  isTemporary?: boolean;
  compute: Compute;
  /** The open notebook's path, against which `%run ./other` resolves. */
  notebookPath(): string;
  /** Finds the notebook at an absolute path, for `%run` and `dbutils.notebook.run`. */
  findNotebook(path: string): Promise<{ language: Language; sources: string[] } | undefined>;
  /** Awaited before another tab takes over: the last chance to save edits. */
  beforeHandOver?(): Promise<void>;
}

export interface Kernel {
  readonly state: KernelState;
  subscribe(listener: (event: KernelEvent) => void): () => void;
  /** Runs one cell, once the runtime that it needs has started. Callers run cells one at a time. */
  run(cell: CellToRun): Promise<RunOutcome>;
  /** Ends the running cell within about a second. */
  stop(): void;
  /** Forgets variables, temporary views and streams. Files and tables stay. */
  restart(): Promise<void>;
  takeOver(): void;
  /** Asks the engine directly. Rejects with a `SparkError`. */
  request<Method extends EngineMethod>(method: Method, params: EngineParams<Method>): Promise<EngineResult<Method>>;
  dispose(): void;
}

/** A kernel, or anything else that can reach an engine. */
export type EngineAccess = Pick<Kernel, "request">;
