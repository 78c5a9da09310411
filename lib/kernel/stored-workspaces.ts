/** Work on stored workspaces that no notebook has open. */
import { deleteDB } from "idb";
import { workspaceStorageName } from "@/lib/storage/browser-backend";
import { EngineClient } from "./engine-client";
import { browserPlatform } from "./start";
import { workspaceLockName } from "./workspace-lock";

/** Long enough for a notebook that was just left to let go of its workspace. */
const LOCK_WAIT_MS = 1500;

/** Holds every one of the workspaces, so that no other tab can write to them meanwhile. */
export async function withWorkspaces<T>([first, ...rest]: string[], work: () => Promise<T>): Promise<T> {
  if (first === undefined) return work();
  try {
    const signal = AbortSignal.timeout(LOCK_WAIT_MS);
    return await navigator.locks.request(workspaceLockName(first), { signal }, () => withWorkspaces(rest, work));
  } catch (cause) {
    if (!(cause instanceof DOMException && cause.name === "TimeoutError")) throw cause;
    throw new Error("A lesson or a notebook is open in another tab. Close it, then try again.", { cause });
  }
}

export async function withEngine<T>(workspaceId: string, use: (engine: EngineClient) => Promise<T>): Promise<T> {
  const engine = new EngineClient(browserPlatform(), { workspaceId });
  try {
    await engine.request("listSnapshots", {});
    if (engine.isInMemory) throw new Error("This browser refuses to store files here.");
    return await use(engine);
  } finally {
    engine.terminate();
  }
}

export async function deleteWorkspace(id: string): Promise<void> {
  await deleteDB(workspaceStorageName(id));
  const root = await navigator.storage.getDirectory();
  await root.getDirectoryHandle(workspaceStorageName(id), { create: true });
  await root.removeEntry(workspaceStorageName(id), { recursive: true });
}
