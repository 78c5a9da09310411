import { exportWorkspace, importWorkspace } from "@/lib/storage/archive";
import type { EngineContext } from "../engine";
import { streamRequests } from "./streams";

/** A stream must not go on loading into files that were swapped beneath it. */
async function withStreamsStopped(context: EngineContext, replaceFiles: () => Promise<void>): Promise<void> {
  await streamRequests.stopStreams(context, {});
  await replaceFiles();
}

export const workspaceRequests = {
  /** Keeps files, checkpoints and tables as they are now, in place of any snapshot of this name. No bytes are copied. */
  takeSnapshot: ({ engine }: EngineContext, { name }: { name: string }): Promise<void> =>
    engine.store.takeSnapshot(name),

  listSnapshots: ({ engine }: EngineContext): { name: string; createdAt: number }[] => engine.store.snapshots(),

  removeSnapshots: ({ engine }: EngineContext, { names }: { names: string[] }): Promise<void> =>
    engine.store.removeSnapshots(names),

  /** Snapshots stay, and so do the session and Python's variables. */
  restoreSnapshot: (context: EngineContext, { name }: { name: string }): Promise<void> =>
    withStreamsStopped(context, () => context.engine.store.restoreSnapshot(name)),

  /** Removes every file, table, checkpoint and snapshot. */
  resetWorkspace: (context: EngineContext): Promise<void> =>
    withStreamsStopped(context, () =>
      context.engine.store.replaceState({ entries: [], snapshots: [], sequence: 0 }, []),
    ),

  /** The whole workspace with its snapshots, as a zip. */
  exportWorkspace: ({ engine }: EngineContext): Promise<Uint8Array> => exportWorkspace(engine.store),

  importWorkspace: (context: EngineContext, { bytes }: { bytes: Uint8Array }): Promise<void> =>
    withStreamsStopped(context, () => importWorkspace(context.engine.store, bytes)),
};
