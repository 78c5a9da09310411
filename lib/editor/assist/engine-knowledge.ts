import type { Kernel } from "@/lib/kernel/kernel";
import type { Knowledge } from "./knowledge";

/** The engine may be starting, or deep in a load. Typing does not wait longer than this for it. */
const PATIENCE_MILLISECONDS = 400;
/** A list of suggestions longer than this helps no one. */
const MAX_FILES = 1000;

export function engineKnowledge(request: Kernel["request"]): Knowledge {
  return {
    functions: latestAnswer(() => request("describeFunctions", {})),
    tables: latestAnswer(() => request("outlineTables", {})),
    files: (path) =>
      latestAnswer(async () => (await request("fsList", { path })).slice(0, MAX_FILES).map(({ name }) => name))(),
  };
}

/** Gives a fresh answer when it comes quickly, and otherwise the one before. */
function latestAnswer<T>(ask: () => Promise<T[]>): () => Promise<T[]> {
  let latest: T[] = [];
  let asking: Promise<unknown> | undefined;
  return async () => {
    asking ??= ask()
      .then(
        (answer) => (latest = answer),
        () => (latest = []),
      )
      .finally(() => (asking = undefined));
    await Promise.race([asking, new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MILLISECONDS))]);
    return latest;
  };
}
