import type { Json } from "@/lib/common/json";
import type { Threads } from "@/lib/common/threads/threads";
import type { QueryContext } from "@/lib/sql/source";
import type { FileStore } from "@/lib/storage/file-store";
import type { EngineEvent } from "./events";

/**
 * What one request works with. `files` and `db` last as long as the engine, so a module keeps
 * its caches in a WeakMap keyed by `db`. A stream keeps the context that started it.
 */
export interface Context extends QueryContext {
  files: FileStore;
  threads: Threads;
  /** The cell whose run made the request. Its notes, progress and streams show under it. */
  cellId?: string;
  emit(event: EngineEvent): void;
  /** Calls a function that Python registered, such as a `foreachBatch` body. It may call back in. */
  callPython(callback: number, args: Json[]): Promise<Json>;
}
