/** The engine worker's message loop, apart from where DuckDB and storage come from. */
import { messageOf, toSparkError } from "@/lib/common/errors";
import { Pending } from "@/lib/common/pending";
import type { StartHelper } from "@/lib/common/threads/threads";
import type { Database } from "@/lib/sql/runtime/database";
import { hasJvm } from "@/lib/sql/session";
import type { WorkspaceStore } from "@/lib/storage/workspace-store";
import { Engine } from "../engine";
import type { EngineMethod } from "../protocol";
import {
  ASK_PAGE,
  type EngineStart,
  type EngineToPage,
  type Outcome,
  type PageToEngine,
  type Port,
  type Run,
} from "./messages";
import { PythonLink } from "./python-link";
import { watchSession } from "./session-mirror";
import { Signals } from "./signals";

export interface EngineHost {
  helpers?: StartHelper[];
  openDatabase(onProgress: (fraction: number) => void): Promise<Database>;
  openWorkspace(
    workspaceId: string | undefined,
  ): Promise<{ store: WorkspaceStore; notice?: string; isInMemory?: boolean }>;
}

/** Views of the workspace reload on each change, so a burst of changes is told at most this often. */
const CHANGE_NOTICE_MS = 150;
const LAB_CONDITION = /^(LAB_|INTERNAL_ERROR$|PYTHON_RESTARTED$)/;

export function serveEngine(page: Port<EngineToPage, PageToEngine>, host: EngineHost): void {
  const questions = new Pending<Outcome>();
  let signals: Signals;
  let started: Promise<Engine>;
  let sessionChanges: ReturnType<typeof watchSession>;
  let python: PythonLink | undefined;
  let changeNotice: ReturnType<typeof setTimeout> | undefined;

  async function start({ workspaceId, session }: EngineStart): Promise<Engine> {
    const [db, { store, ...storage }] = await Promise.all([
      host.openDatabase((fraction) => page.postMessage({ kind: "progress", fraction })),
      host.openWorkspace(workspaceId),
    ]);
    const engine = new Engine(store, db, session, {
      helpers: host.helpers,
      emit: (event) => page.postMessage({ kind: "event", event }),
      callPython: (...call) => python?.call(...call) ?? Promise.reject(new Error("No Python")),
    });
    store.onChange = () => {
      changeNotice ??= setTimeout(() => {
        changeNotice = undefined;
        page.postMessage({ kind: "event", event: { kind: "workspaceChanged" } });
      }, CHANGE_NOTICE_MS);
    };
    page.postMessage({ kind: "ready", ...storage });
    return engine;
  }

  async function answer(method: string, params: unknown, { cellId, number }: Run): Promise<Outcome> {
    if (method === ASK_PAGE) return questions.ask((id) => page.postMessage({ kind: "question", id, params }));
    let engine: Engine | undefined;
    try {
      engine = await started;
      const isStopped = (): boolean => number === signals.get("stoppedRun");
      return { result: (await engine.request(method as EngineMethod, params as never, { cellId, isStopped })) ?? null };
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) page.postMessage({ kind: "crashed" });
      return { error: toSparkError(error).toData() };
    } finally {
      const changes = engine ? sessionChanges(engine.sessions[0]) : [];
      if (changes.length > 0) page.postMessage({ kind: "session", changes });
    }
  }

  /** Classic PySpark has no class for a SparkException, so Py4J's comes through. The lab's own errors keep theirs. */
  async function answerPython(method: string, params: unknown, run: Run): Promise<Outcome> {
    const outcome = await answer(method, params, run);
    if (!("error" in outcome)) return outcome;
    const { error } = outcome;
    if (error.exception !== "SparkException" || LAB_CONDITION.test(error.condition)) return outcome;
    const [session] = (await started).sessions;
    return hasJvm(session) ? { error: { ...error, exception: "Py4JJavaError" } } : outcome;
  }

  page.onmessage = async ({ data: message }) => {
    switch (message.kind) {
      case "start":
        signals = new Signals(message.signals);
        sessionChanges = watchSession(message.session);
        started = start(message);
        started.catch((error) => page.postMessage({ kind: "failed", message: messageOf(error) }));
        return;
      case "connectPython":
        python?.close();
        python = new PythonLink(message.port as ConstructorParameters<typeof PythonLink>[0], signals, answerPython);
        return;
      case "request":
        return page.postMessage({
          kind: "reply",
          id: message.id,
          outcome: await answer(message.method, message.params, message.run),
        });
      case "answer":
        return questions.answer(message.id, message.outcome);
    }
  };
}
