import { Pending } from "@/lib/common/pending";
import type { Run } from "@/lib/engine/worker/messages";
import type { Signals } from "@/lib/engine/worker/signals";
import type { PageToPython, PythonToPage } from "@/lib/python/messages";
import type { RunOutcome } from "./kernel";
import type { Output } from "./output";
import type { Platform, WorkerHandle } from "./platform";
import type { WorkerStatus } from "./status";
import type { Step } from "./steps";

export interface PythonClientOptions {
  signals: Signals;
  onStatus(): void;
  onOutput(cellId: string, output: Output): void;
  onCrash(): void;
}

/** The page's handle on one Python worker, from its start to its end. */
export class PythonClient {
  status: WorkerStatus = { phase: "starting", fraction: 0 };
  wantsRestart = false;
  private readonly worker: WorkerHandle<PageToPython>;
  private readonly outcomes = new Pending<RunOutcome>();
  private isEnded = false;

  constructor(
    platform: Platform,
    private readonly options: PythonClientOptions,
  ) {
    this.worker = platform.startPython(
      (message) => this.receive(message),
      (reason) =>
        this.receive(this.status.phase === "ready" ? { kind: "crashed" } : { kind: "failed", message: reason }),
    );
    this.worker.post({ kind: "start", signals: options.signals.buffer });
  }

  connectEngine(port: MessagePort, epoch: number): void {
    this.worker.post({ kind: "connectEngine", port, epoch }, [port]);
  }

  async run(run: Run, step: Step, notebookPath: string): Promise<RunOutcome> {
    if (this.isEnded) return "error";
    return this.outcomes.ask((id) => this.worker.post({ kind: "run", id, run, step, notebookPath }));
  }

  /** A step under way ends with `outcome`. */
  terminate(outcome: RunOutcome): void {
    this.isEnded = true;
    this.worker.terminate();
    this.outcomes.answerAll(outcome);
  }

  private receive(message: PythonToPage): void {
    if (this.isEnded) return;
    switch (message.kind) {
      case "progress":
        return this.setStatus({ phase: "starting", fraction: message.fraction });
      case "ready":
        return this.setStatus({ phase: "ready" });
      case "failed":
        this.terminate("error");
        return this.setStatus({ phase: "failed", message: message.message });
      case "crashed":
        return this.options.onCrash();
      case "output":
        return this.options.onOutput(message.cellId, message.output);
      case "done":
        return this.outcomes.answer(message.id, message.outcome);
      case "restartRequested":
        this.wantsRestart = true;
    }
  }

  private setStatus(status: WorkerStatus): void {
    this.status = status;
    this.options.onStatus();
  }
}
