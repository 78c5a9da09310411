import type { Json } from "@/lib/common/json";
import type { Note } from "@/lib/common/note";
import { encodeText } from "@/lib/common/text";
import { Engine, type EngineContext } from "@/lib/engine/engine";
import type { EngineMethod, EngineParams, EngineResult } from "@/lib/engine/protocol";
import type { EngineEvent } from "@/lib/session/events";
import { newSession, type Compute } from "@/lib/sql/session";
import type { WireValue } from "@/lib/sql/values/value";
import { WorkspaceStore } from "@/lib/storage/workspace-store";
import { FailingBackend } from "./failing-backend";
import { nodeDatabase } from "./node-runtime";

export interface TestEngine {
  context: EngineContext;
  files: WorkspaceStore;
  /** Pass it to `testEngine` again to reopen the workspace, as after a reload or a crash. */
  backend: FailingBackend;
  events: EngineEvent[];
  notes: Note[];
  /** Stand-ins for Python functions, by callback handle. */
  callbacks: Map<number, (...args: never[]) => Json | Promise<Json>>;
  request<Method extends EngineMethod>(method: Method, params: EngineParams<Method>): Promise<EngineResult<Method>>;
  /** Runs SQL as a cell does and gives the last statement's rows. */
  sql(text: string): Promise<WireValue[][]>;
  put(path: string, contents: string | Uint8Array): Promise<void>;
}

/** The real engine on memory storage, without Python. */
export async function testEngine(options: { backend?: FailingBackend; compute?: Compute } = {}): Promise<TestEngine> {
  const { backend = new FailingBackend(), compute } = options;
  const files = await WorkspaceStore.open(backend);
  const events: EngineEvent[] = [];
  const notes: Note[] = [];
  const callbacks: TestEngine["callbacks"] = new Map();
  const engine = new Engine(files, await nodeDatabase(), newSession(compute), {
    emit(event) {
      events.push(event);
      if (event.kind === "note") notes.push(event.note);
    },
    callPython: async (callback, args) => (await callbacks.get(callback)?.(...(args as never[]))) ?? null,
  });
  const caller = { cellId: "cell" };
  return {
    context: engine.context(caller),
    files,
    backend,
    events,
    notes,
    callbacks,
    request: (method, params) => engine.request(method, params, caller),
    sql: async (text) => (await engine.request("runSqlCell", { text }, caller))?.rows ?? [],
    put: (path, contents) =>
      files.write(path, typeof contents === "string" ? encodeText(contents) : contents, { overwrite: true }),
  };
}
