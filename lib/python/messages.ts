/** What the Python worker exchanges with the page. */
import type { Run } from "@/lib/engine/worker/messages";
import type { RunOutcome } from "@/lib/kernel/kernel";
import type { Output } from "@/lib/kernel/output";
import type { Step } from "@/lib/kernel/steps";

export type PageToPython =
  | { kind: "start"; signals: SharedArrayBuffer }
  | { kind: "connectEngine"; port: MessagePort; epoch: number }
  | { kind: "run"; id: number; run: Run; step: Step; notebookPath: string };

export type PythonToPage =
  | { kind: "progress"; fraction: number }
  | { kind: "ready" }
  | { kind: "failed"; message: string }
  /** The interpreter has aborted and cannot be used again. */
  | { kind: "crashed" }
  | { kind: "output"; cellId: string; output: Output }
  | { kind: "done"; id: number; outcome: RunOutcome }
  /** `dbutils.library.restartPython()`: restart once this cell has ended. */
  | { kind: "restartRequested" };
