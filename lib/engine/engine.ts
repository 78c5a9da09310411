import { findCatalogFunction } from "@/lib/catalog/source";
import { stopped } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { Threads, type StartHelper } from "@/lib/common/threads/threads";
import type { Context } from "@/lib/session/context";
import type { EngineEvent } from "@/lib/session/events";
import { installFunctions } from "@/lib/sql/functions/install";
import type { Database } from "@/lib/sql/runtime/database";
import type { Session } from "@/lib/sql/session";
import type { WorkspaceStore } from "@/lib/storage/workspace-store";
import { packColumn } from "./columns/pack";
import { PartWriter } from "./columns/parts";
import { unpackColumns } from "./columns/unpack";
import { fromPython, towardsPython } from "./frames/jvm-values";
import { REQUESTS, type EngineMethod, type EngineParams, type EngineResult } from "./protocol";
import { resolveRelation } from "./resolve";

/** What the engine needs from the workers around it. */
export interface Surroundings {
  helpers?: StartHelper[];
  emit(event: EngineEvent): void;
  /** `bytes` is passed after `args`. */
  callPython(callback: number, args: Json[], cellId?: string, bytes?: Uint8Array): Promise<Json | Uint8Array>;
}

/** Who is asking. */
export interface Caller {
  cellId?: string;
  isStopped?(): boolean;
}

export interface EngineContext extends Context {
  engine: Engine;
}

/** One workspace, one DuckDB and one notebook's session. Requests interleave wherever they await. */
export class Engine {
  /** The notebook's own session, then one for each `dbutils.notebook.run` under way. */
  readonly sessions: Session[];
  private readonly threads: Threads;

  constructor(
    readonly store: WorkspaceStore,
    private readonly db: Database,
    session: Session,
    private readonly surroundings: Surroundings,
  ) {
    this.sessions = [session];
    this.threads = new Threads(surroundings.helpers);
    installFunctions(db);
  }

  async request<Method extends EngineMethod>(
    method: Method,
    params: EngineParams<Method>,
    caller: Caller = {},
  ): Promise<EngineResult<Method>> {
    if (!Object.hasOwn(REQUESTS, method)) throw new Error(`There is no request named ${method}`);
    const handler = REQUESTS[method] as (context: EngineContext, params: unknown) => unknown;
    return (await handler(this.context(caller), params)) as EngineResult<Method>;
  }

  context({ cellId, isStopped }: Caller = {}): EngineContext {
    const { emit, callPython } = this.surroundings;
    const session = this.sessions[this.sessions.length - 1];
    return {
      engine: this,
      files: this.store,
      db: this.db,
      threads: this.threads,
      session,
      cellId,
      emit,
      note: (note) => emit({ kind: "note", cellId, note }),
      resolve: resolveRelation,
      findFunction: findCatalogFunction,
      callPython: async (callback, args) => (await callPython(callback, args, cellId)) as Json,
      async callUdf({ callback }, { types, columns, rowCount, returnType }) {
        const parts = new PartWriter();
        columns.forEach((column, i) => packColumn(parts, towardsPython(session, column, types[i]), types[i]));
        const results = await callPython(callback, [types, rowCount, returnType] as Json[], cellId, parts.finish());
        return fromPython(session, unpackColumns(results as Uint8Array, [returnType], rowCount)[0], returnType);
      },
      checkStopped() {
        if (isStopped?.()) throw stopped();
      },
    };
  }
}
