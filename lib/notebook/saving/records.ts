/** The key-value records behind saved notebooks: IndexedDB, or memory where the browser refuses it. */
import { openDB, type IDBPDatabase } from "idb";

export interface Records {
  /** False when nothing written here will outlive the page. */
  readonly isDurable: boolean;
  get(key: string): Promise<unknown>;
  /** The records whose keys begin with `prefix`. */
  entries(prefix: string): Promise<[key: string, value: unknown][]>;
  /** Stores without reading first, and so needs no further turn of a page that may be closing. */
  put(key: string, value: unknown): Promise<void>;
  /** Reads `key` and stores what `decide` makes of it, all or nothing. An undefined value deletes its record. */
  update(key: string, decide: (current: unknown) => Map<string, unknown>): Promise<void>;
}

const DATABASE = "bronze-lab-notebooks";
const STORE = "records";

export function memoryRecords(): Records {
  const values = new Map<string, unknown>();
  return {
    isDurable: false,
    get: async (key) => values.get(key),
    entries: async (prefix) => [...values].filter(([key]) => key.startsWith(prefix)),
    put: async (key, value) => void values.set(key, value),
    async update(key, decide) {
      for (const [changed, value] of decide(values.get(key))) {
        if (value === undefined) values.delete(changed);
        else values.set(changed, value);
      }
    },
  };
}

export async function browserRecords(): Promise<Records> {
  let connection: Promise<IDBPDatabase> | undefined;

  // Clearing site data closes the connection under us; the next use opens another.
  const connect = (): Promise<IDBPDatabase> =>
    (connection ??= openDB(DATABASE, 1, {
      upgrade: (database) => void database.createObjectStore(STORE),
      terminated: () => (connection = undefined),
      blocking(_current, _blocked, { target }) {
        (target as IDBDatabase).close();
        connection = undefined;
      },
    }));

  try {
    await connect();
  } catch {
    return memoryRecords();
  }

  return {
    isDurable: true,
    get: async (key) => (await connect()).get(STORE, key),
    async entries(prefix) {
      const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
      const { store } = (await connect()).transaction(STORE);
      const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
      return keys.map((key, index) => [String(key), values[index]]);
    },
    async put(key, value) {
      const transaction = (await connect()).transaction(STORE, "readwrite");
      const write = transaction.store.put(value, key);
      transaction.commit();
      await Promise.all([write, transaction.done]);
    },
    async update(key, decide) {
      const { store, done } = (await connect()).transaction(STORE, "readwrite");
      const changes = [...decide(await store.get(key))];
      const writes = changes.map(([at, value]) => (value === undefined ? store.delete(at) : store.put(value, at)));
      await Promise.all([...writes, done]);
    },
  };
}
