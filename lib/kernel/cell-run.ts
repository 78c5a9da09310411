import { SparkError, stopped, toSparkError } from "@/lib/common/errors";
import type { Run } from "@/lib/engine/worker/messages";
import { errorOutput, pythonLost } from "./errors";
import type { RunOutcome } from "./kernel";
import type { Output } from "./output";
import type { Step } from "./steps";
import type { Workers } from "./workers";

/** After Stop, how long the engine and then Python get to end by themselves before they are replaced. */
const ENGINE_GRACE_MS = 600;
const PYTHON_GRACE_MS = 1000;
const REPEAT_AFTER_MS = [50, 150, 400];

/** One run of one cell, from its first step to the end of the loads that it started. */
export class CellRun {
  private isStopped = false;
  private isInPython = false;
  private timers: ReturnType<typeof setTimeout>[] = [];

  constructor(
    private readonly workers: Workers,
    readonly id: Required<Run>,
    private readonly notebookPath: string,
    private readonly show: (output: Output) => void,
  ) {}

  async run(steps: Step[]): Promise<RunOutcome> {
    let outcome: RunOutcome = "ok";
    for (const step of steps) {
      if (outcome === "ok")
        outcome = await this.attempt(() => this.runStep(step), step.kind === "sql" ? step.source : "");
    }
    if (outcome === "ok" || outcome === "exited") {
      const ending = outcome;
      outcome = await this.attempt(() => this.workers.engine.request("finishCell", {}, this.id).then(() => ending));
    }
    this.timers.forEach(clearTimeout);
    // An engine that was replaced has no streams to tell about.
    const { engine } = this.workers;
    if (this.isStopped) engine.request("stopStreams", { cellId: this.id.cellId }).catch(() => undefined);
    else if (outcome === "error") engine.request("abandonCell", {}, this.id).catch(() => undefined);
    return this.isStopped ? "stopped" : outcome;
  }

  stop(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    const { workers } = this;
    workers.signals.stop(this.id.number);
    const replaceEngine = (): void => {
      if (!this.isInPython || workers.signals.get("pythonWaitsForEngine")) workers.replaceEngine(stopped());
    };
    const replacePython = (): void => {
      if (workers.python.status.phase === "ready")
        this.show({ kind: "text", stream: "stderr", text: `${pythonLost().text}\n` });
      workers.replacePython("stopped");
    };
    const repeat = (): void => {
      if (this.isInPython) workers.signals.repeatUnheardStop();
    };
    this.timers = [
      ...REPEAT_AFTER_MS.map((delay) => setTimeout(repeat, delay)),
      setTimeout(replaceEngine, ENGINE_GRACE_MS),
      setTimeout(replacePython, PYTHON_GRACE_MS),
    ];
  }

  private async attempt(work: () => Promise<RunOutcome>, source = ""): Promise<RunOutcome> {
    try {
      return this.isStopped ? "stopped" : await work();
    } catch (error) {
      if (!this.isStopped) this.show(errorOutput(toSparkError(error), source));
      return "error";
    }
  }

  private async runStep(step: Step): Promise<RunOutcome> {
    const { workers, id } = this;
    switch (step.kind) {
      case "sql": {
        const table = await workers.engine.request("runSqlCell", { text: step.source }, id);
        this.show(table ? { kind: "table", table } : { kind: "result", text: "OK" });
        return "ok";
      }
      case "setWidget":
        await workers.engine.request("setWidget", step, id);
        return "ok";
      case "restartPython":
        workers.replacePython("ok");
        return "ok";
      case "fail":
        throw SparkError.fromData(step.error);
      default: {
        this.isInPython = true;
        const outcome = await workers.python.run(id, step, this.notebookPath);
        this.isInPython = false;
        if (workers.python.wantsRestart) workers.replacePython("ok");
        return outcome;
      }
    }
  }
}
