import type { EngineToPage, PageToEngine } from "@/lib/engine/worker/messages";
import type { PageToPython, PythonToPage } from "@/lib/python/messages";

export interface WorkerHandle<Out> {
  post(message: Out, transfer?: Transferable[]): void;
  terminate(): void;
}

/** `onDeath` is called when the worker cannot be loaded or ends with an error. */
export type StartWorker<Out, In> = (
  onMessage: (message: In) => void,
  onDeath: (reason: string) => void,
) => WorkerHandle<Out>;

/** What differs between a browser and the tests under Node. */
export interface Platform {
  startEngine: StartWorker<PageToEngine, EngineToPage>;
  startPython: StartWorker<PageToPython, PythonToPage>;
  /** Absent where there can be no other tab. */
  locks?: LockManager;
}
