import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";

const HOLDER = Symbol("holder of the write lock");

interface Lock {
  queue: Promise<unknown>;
  holder?: object;
}

const locks = new WeakMap<Database, Lock>();

/**
 * Runs `work` while nothing else changes a table or the catalog, so what it has read stays true
 * until it commits. Readers never wait. Calls made with the context that `work` gets go straight in.
 */
export function exclusively<T>(
  context: Context & { [HOLDER]?: object },
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const lock = locks.get(context.db) ?? { queue: Promise.resolve() };
  locks.set(context.db, lock);
  if (lock.holder && lock.holder === context[HOLDER]) return work(context);
  const result = lock.queue.then(async () => {
    const holding = { ...context, [HOLDER]: (lock.holder = {}) };
    try {
      return await work(holding);
    } finally {
      lock.holder = undefined;
    }
  });
  lock.queue = result.catch(() => undefined);
  return result;
}
