import { sparkError, stopped } from "@/lib/common/errors";
import type { EngineMethod, EngineParams, EngineResult } from "@/lib/engine/protocol";
import type { EngineEvent, StreamSummary } from "@/lib/session/events";
import { newSession, type Session } from "@/lib/sql/session";
import { CellRun } from "./cell-run";
import { errorOutput, pythonLost } from "./errors";
import type { CellToRun, Kernel, KernelEvent, KernelOptions, KernelState, RunOutcome } from "./kernel";
import { isLive, type Output } from "./output";
import type { Platform } from "./platform";
import { OPENING } from "./status";
import { cellSteps, notebookSteps, resolveNotebookPath } from "./steps";
import { Workers } from "./workers";
import { WorkspaceLock } from "./workspace-lock";

const inUseElsewhere = (): Error =>
  sparkError("LAB_WORKSPACE_IN_USE", "This workspace is open in another tab. Take it over to work here.", {
    exception: "SparkException",
  });

export class WorkerKernel implements Kernel {
  state: KernelState = OPENING;
  private readonly listeners = new Set<(event: KernelEvent) => void>();
  private readonly session: Session;
  private readonly lock?: WorkspaceLock;
  private workers?: Workers;
  /** Settles once this tab knows whether it has the workspace. */
  private readonly decided: Promise<void>;
  private decide = (): void => undefined;
  private current?: CellRun;
  private runs = 0;
  private stops = 0;
  private readonly liveStreams = new Map<string, { cellId: string; stream: StreamSummary }>();

  constructor(
    private readonly options: KernelOptions,
    private readonly platform: Platform,
  ) {
    this.session = newSession(options.compute);
    this.decided = new Promise((resolve) => (this.decide = resolve));
    if (!platform.locks || options.isTemporary) {
      this.startWorkers();
      return;
    }
    this.lock = new WorkspaceLock(platform.locks, options.workspaceId, {
      acquired: () => this.startWorkers(),
      unavailable: () => {
        this.endWorkers();
        this.setState({ phase: "inUseElsewhere" });
      },
      beforeHandOver: async () => options.beforeHandOver?.(),
    });
  }

  subscribe(listener: (event: KernelEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async run({ id: cellId, source, language }: CellToRun): Promise<RunOutcome> {
    const { stops } = this;
    const path = this.options.notebookPath();
    const [steps] = await Promise.all([cellSteps(source, language, [path], this.options.findNotebook), this.decided]);
    if (!this.workers || this.stops !== stops) return "stopped";
    if (steps.length === 0) return "ok";
    const run = new CellRun(this.workers, { cellId, number: ++this.runs }, path, (output) => this.show(cellId, output));
    this.current = run;
    try {
      return await run.run(steps);
    } finally {
      if (this.current === run) this.current = undefined;
    }
  }

  stop(): void {
    this.stops++;
    this.current?.stop();
  }

  async restart(): Promise<void> {
    const { workers, session } = this;
    if (!workers) return;
    this.stop();
    Object.assign(session, { ...newSession(session.compute), widgets: session.widgets });
    workers.replacePython("stopped");
    // A new engine gives memory back, but a workspace that lives in memory would go with the old one.
    if (!workers.engine.isInMemory) return workers.replaceEngine(stopped());
    await workers.engine.request("stopStreams", {});
    await workers.engine.request("resetSession", {});
  }

  takeOver(): void {
    this.setState({ phase: "starting", label: "Taking over from the other tab", fraction: 0 });
    this.lock?.takeOver();
  }

  async request<Method extends EngineMethod>(
    method: Method,
    params: EngineParams<Method>,
  ): Promise<EngineResult<Method>> {
    await this.decided;
    if (!this.workers) throw inUseElsewhere();
    return this.workers.engine.request(method, params);
  }

  dispose(): void {
    this.listeners.clear();
    this.endWorkers();
    this.lock?.dispose();
  }

  private startWorkers(): void {
    const { workspaceId, isTemporary, findNotebook } = this.options;
    this.workers = new Workers(this.platform, {
      workspaceId: isTemporary ? undefined : workspaceId,
      session: this.session,
      onState: (state) => this.setState(state),
      onEvent: (event) => this.forward(event),
      onOutput: (cellId, output) => this.show(cellId, output),
      onEngineReplaced: () => this.markStreamsStopped(),
      onPythonCrash: () => this.current && this.show(this.current.id.cellId, errorOutput(pythonLost())),
      // The one question is for the steps of `dbutils.notebook.run`.
      async answerQuestion(params) {
        const { path, trail } = params as { path: string; trail: string[] };
        return {
          path: resolveNotebookPath(path, trail[trail.length - 1]),
          steps: await notebookSteps(path, trail, findNotebook),
        };
      },
    });
    this.decide();
  }

  private endWorkers(): void {
    this.workers?.terminate();
    this.workers = undefined;
    this.markStreamsStopped();
    this.decide();
  }

  private forward(event: EngineEvent): void {
    if (event.kind !== "note" && event.kind !== "stream") return this.emit(event);
    const { cellId } = event;
    if (cellId === undefined) return;
    if (event.kind === "note") return this.show(cellId, { kind: "note", note: event.note });
    const { stream } = event;
    if (isLive(stream)) this.liveStreams.set(stream.runId, { cellId, stream });
    else this.liveStreams.delete(stream.runId);
    this.show(cellId, { kind: "stream", stream });
  }

  private markStreamsStopped(): void {
    for (const { cellId, stream } of [...this.liveStreams.values()]) {
      this.forward({ kind: "stream", cellId, stream: { ...stream, state: "stopped" } });
    }
  }

  private show(cellId: string, output: Output): void {
    this.emit({ kind: "output", cellId, output });
  }

  private setState(state: KernelState): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    this.emit({ kind: "state", state });
  }

  private emit(event: KernelEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
