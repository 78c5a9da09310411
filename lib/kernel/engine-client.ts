import { sparkError, SparkError, toSparkError } from "@/lib/common/errors";
import { Pending } from "@/lib/common/pending";
import type { EngineMethod, EngineParams, EngineResult } from "@/lib/engine/protocol";
import type { EngineToPage, Outcome, PageToEngine, Run } from "@/lib/engine/worker/messages";
import { applySessionChanges } from "@/lib/engine/worker/session-mirror";
import { Signals } from "@/lib/engine/worker/signals";
import type { EngineEvent } from "@/lib/session/events";
import { newSession, type Session } from "@/lib/sql/session";
import { engineLost } from "./errors";
import type { Platform, WorkerHandle } from "./platform";
import type { WorkerStatus } from "./status";

export interface EngineClientOptions {
  /** Leave it out for a workspace in memory, apart from all saved work. */
  workspaceId?: string;
  /** Kept up to date, so that it can start the next worker. */
  session?: Session;
  signals?: Signals;
  onStatus?(): void;
  onEvent?(event: EngineEvent): void;
  onCrash?(): void;
  answerQuestion?(params: unknown): Promise<unknown>;
}

/** The page's handle on one engine worker, from its start to its end. */
export class EngineClient {
  status: WorkerStatus = { phase: "starting", fraction: 0 };
  private readonly worker: WorkerHandle<PageToEngine>;
  private readonly replies = new Pending<Outcome>();
  private readonly session: Session;
  private endedBy?: SparkError;

  constructor(
    platform: Platform,
    private readonly options: EngineClientOptions = {},
  ) {
    const { workspaceId, session = newSession(), signals = new Signals() } = options;
    this.session = session;
    this.worker = platform.startEngine(
      (message) => this.receive(message),
      (reason) =>
        this.receive(this.status.phase === "ready" ? { kind: "crashed" } : { kind: "failed", message: reason }),
    );
    this.worker.post({ kind: "start", workspaceId, session, signals: signals.buffer });
  }

  async request<Method extends EngineMethod>(
    method: Method,
    params: EngineParams<Method>,
    run: Run = {},
  ): Promise<EngineResult<Method>> {
    if (this.endedBy) throw this.endedBy;
    const outcome = await this.replies.ask((id) => this.worker.post({ kind: "request", id, method, params, run }));
    if ("error" in outcome) throw SparkError.fromData(outcome.error);
    return outcome.result as EngineResult<Method>;
  }

  /** Whether the workspace would end with this worker. */
  get isInMemory(): boolean {
    return this.status.phase === "ready" && Boolean(this.status.isInMemory);
  }

  connectPython(port: MessagePort): void {
    this.worker.post({ kind: "connectPython", port }, [port]);
  }

  /** Requests under way, and later ones, fail with `reason`. */
  terminate(reason: SparkError = engineLost()): void {
    this.endedBy ??= reason;
    this.worker.terminate();
    this.replies.answerAll({ error: reason.toData() });
  }

  private receive(message: EngineToPage): void {
    if (this.endedBy) return;
    switch (message.kind) {
      case "progress":
        return this.setStatus({ phase: "starting", fraction: message.fraction });
      case "ready":
        return this.setStatus({ phase: "ready", notice: message.notice, isInMemory: message.isInMemory });
      case "failed":
        this.terminate(
          sparkError("LAB_START_FAILED", `The engine could not start: ${message.message}`, {
            exception: "SparkException",
          }),
        );
        return this.setStatus({ phase: "failed", message: message.message });
      case "crashed":
        this.terminate();
        return this.options.onCrash?.();
      case "reply":
        return this.replies.answer(message.id, message.outcome);
      case "event":
        return this.options.onEvent?.(message.event);
      case "session":
        return applySessionChanges(this.session, message.changes);
      case "question":
        return void this.answer(message.id, message.params);
    }
  }

  private async answer(id: number, params: unknown): Promise<void> {
    const outcome = await Promise.resolve(this.options.answerQuestion?.(params)).then(
      (result): Outcome => ({ result }),
      (error): Outcome => ({ error: toSparkError(error).toData() }),
    );
    this.worker.post({ kind: "answer", id, outcome });
  }

  private setStatus(status: WorkerStatus): void {
    this.status = status;
    this.options.onStatus?.();
  }
}
