import type { KernelState } from "./kernel";

export type WorkerStatus =
  | { phase: "starting"; fraction: number }
  | { phase: "ready"; notice?: string; isInMemory?: boolean }
  | { phase: "failed"; message: string };

/** Before either worker has been started. */
export const OPENING: KernelState = { phase: "starting", label: "Opening the workspace", fraction: 0 };

const ADVICE =
  "Reload the page to try again. If that does not help, close other tabs or use a recent Chrome, Edge or Firefox.";

export function combinedState(engine: WorkerStatus, python: WorkerStatus): KernelState {
  if (engine.phase === "failed")
    return { phase: "failed", message: `The SQL engine could not start: ${engine.message} ${ADVICE}` };
  if (python.phase === "failed")
    return { phase: "failed", message: `Python could not start: ${python.message} ${ADVICE}` };
  if (engine.phase === "ready" && python.phase === "ready") return { phase: "ready", notice: engine.notice };
  const parts = [engine.phase === "starting" && "the SQL engine", python.phase === "starting" && "Python"].filter(
    Boolean,
  );
  // A download is most of a start, but not all of it.
  const done = (status: WorkerStatus): number => (status.phase === "starting" ? status.fraction * 0.9 : 1);
  const fraction = Math.round((done(engine) + done(python)) * 25) / 50;
  return { phase: "starting", label: `Loading ${parts.join(" and ")}`, fraction };
}
