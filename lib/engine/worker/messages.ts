/** What the engine worker exchanges with the page and with Python. */
import type { ErrorData } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import type { EngineEvent } from "@/lib/session/events";
import type { Session } from "@/lib/sql/session";
import type { SessionChange } from "./session-mirror";

/** The two ends of a worker, or of a message channel. */
export interface Port<Out, In> {
  postMessage(message: Out, transfer?: Transferable[]): void;
  onmessage: ((event: { data: In }) => void) | null;
}

/** The run of a cell. Stop names it by `number`. */
export interface Run {
  cellId?: string;
  number?: number;
}

export type Outcome<Result = unknown> = { result: Result } | { error: ErrorData };

export interface EngineStart {
  kind: "start";
  /** Absent for a workspace that lives in memory only. */
  workspaceId?: string;
  session: Session;
  signals: SharedArrayBuffer;
}

export type PageToEngine =
  | EngineStart
  | { kind: "connectPython"; port: MessagePort }
  | { kind: "request"; id: number; method: string; params: unknown; run: Run }
  | { kind: "answer"; id: number; outcome: Outcome };

export type EngineToPage =
  | { kind: "progress"; fraction: number }
  | { kind: "ready"; notice?: string; isInMemory?: boolean }
  | { kind: "failed"; message: string }
  /** DuckDB has aborted and cannot be used again. */
  | { kind: "crashed" }
  | { kind: "reply"; id: number; outcome: Outcome }
  | { kind: "event"; event: EngineEvent }
  | { kind: "session"; changes: SessionChange[] }
  /** Python cannot hear the page while it runs, so it asks through the engine. */
  | { kind: "question"; id: number; params: unknown };

/** The method by which Python puts a question to the page. */
export const ASK_PAGE = "askPage";

/** Each message is answered by exactly one `Mail` in the mailbox. */
export type PythonToEngine =
  /** `params` is JSON text when it comes from Python itself, and `bytes` is then one more parameter. */
  | { kind: "call"; ticket: number; id: number; method: string; params: unknown; bytes?: Uint8Array; run: Run }
  /** Waits on for call `id` after a callback; with no id, asks for a callback if one is waiting. */
  | { kind: "receive"; ticket: number; id?: number; done?: CallbackDone }
  | { kind: "more"; ticket: number };

export interface CallbackDone {
  id: number;
  /** A result that is bytes, or the JSON text of an `Outcome`. */
  outcome: string | Uint8Array;
}

export type EngineToPython = { kind: "callbackWaiting" };

export interface Callback {
  id: number;
  handle: number;
  args: Json[];
  cellId?: string;
}

export interface Mail {
  /** One of the letters of `MAIL`, then JSON. */
  text: string;
  /** A result that is bytes, or a callback's last argument. */
  bytes?: Uint8Array;
}

export const MAIL = { outcome: "o", callback: "c", nothing: "n" } as const;
