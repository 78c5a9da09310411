import { stopped, type SparkError } from "@/lib/common/errors";
import { Signals } from "@/lib/engine/worker/signals";
import type { EngineEvent } from "@/lib/session/events";
import type { Session } from "@/lib/sql/session";
import { EngineClient } from "./engine-client";
import { engineLost } from "./errors";
import type { KernelState, RunOutcome } from "./kernel";
import type { Output } from "./output";
import type { Platform } from "./platform";
import { PythonClient } from "./python-client";
import { combinedState } from "./status";

const WORKSPACE_LOST =
  "The engine had to be restarted. This workspace was kept in memory only, so its files and tables are gone. Run the notebook again from the top.";

export interface WorkersOptions {
  workspaceId?: string;
  session: Session;
  onState(state: KernelState): void;
  onEvent(event: EngineEvent): void;
  onOutput(cellId: string, output: Output): void;
  /** Its streams have ended without a word. */
  onEngineReplaced(): void;
  onPythonCrash(): void;
  answerQuestion(params: unknown): Promise<unknown>;
}

/** The two workers and the line between them. Either can be replaced while the other carries on. */
export class Workers {
  readonly signals = new Signals();
  engine: EngineClient;
  python: PythonClient;
  private hasLostWorkspace = false;

  constructor(
    private readonly platform: Platform,
    private readonly options: WorkersOptions,
  ) {
    this.engine = this.startEngine();
    this.python = this.startPython();
    this.connect();
  }

  /** To storage this is one more crash. */
  replaceEngine(reason: SparkError): void {
    this.hasLostWorkspace ||= this.engine.isInMemory;
    this.engine.terminate(reason);
    this.signals.announce("engineEpoch", this.signals.get("engineEpoch") + 1);
    this.engine = this.startEngine();
    this.connect();
    this.options.onEngineReplaced();
  }

  replacePython(outcome: RunOutcome): void {
    this.python.terminate(outcome);
    // Tickets start afresh, well past any that the old worker may still be waiting on.
    this.signals.set("mailTicket", this.signals.get("mailTicket") + 1000);
    this.python = this.startPython();
    this.connect();
  }

  terminate(): void {
    this.engine.terminate(stopped());
    this.python.terminate("stopped");
  }

  private startEngine(): EngineClient {
    const { workspaceId, session, onEvent, answerQuestion } = this.options;
    return new EngineClient(this.platform, {
      workspaceId,
      session,
      signals: this.signals,
      onEvent,
      answerQuestion,
      onStatus: () => this.reportState(),
      onCrash: () => this.replaceEngine(engineLost()),
    });
  }

  private startPython(): PythonClient {
    return new PythonClient(this.platform, {
      signals: this.signals,
      onOutput: this.options.onOutput,
      onStatus: () => this.reportState(),
      onCrash: () => {
        this.options.onPythonCrash();
        this.replacePython("error");
      },
    });
  }

  private connect(): void {
    const { port1, port2 } = new MessageChannel();
    this.signals.set("callbackWaiting", 0);
    this.engine.connectPython(port1);
    this.python.connectEngine(port2, this.signals.get("engineEpoch"));
    this.reportState();
  }

  private reportState(): void {
    // Python would otherwise wait for ever on an engine that never started.
    if (this.engine.status.phase === "failed") this.python.terminate("error");
    const state = combinedState(this.engine.status, this.python.status);
    this.options.onState(
      state.phase === "ready" && this.hasLostWorkspace ? { ...state, notice: WORKSPACE_LOST } : state,
    );
  }
}
