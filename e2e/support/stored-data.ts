/** Copies all that the app keeps in a browser, IndexedDB and OPFS alike, to JSON text and back. */
import type { Page } from "@playwright/test";

export const dumpBrowser = (page: Page) =>
  page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((done) => (request.onsuccess = () => done(request.result)));
    const databases = [];
    for (const { name, version } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name!));
      const stores = [];
      for (const storeName of database.objectStoreNames) {
        const store = database.transaction(storeName).objectStore(storeName);
        const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
        stores.push({ name: storeName, keyPath: store.keyPath, keys, values });
      }
      databases.push({ name, version, stores });
      database.close();
    }
    const files = [];
    for await (const folder of (await navigator.storage.getDirectory()).values()) {
      for await (const handle of (folder as FileSystemDirectoryHandle).values()) {
        const bytes = new Uint8Array(await (await (handle as FileSystemFileHandle).getFile()).arrayBuffer());
        files.push({ folder: folder.name, name: handle.name, bytes });
      }
    }
    return JSON.stringify({ databases, files }, (_, value) =>
      value instanceof Uint8Array ? { $bytes: [...value] } : value,
    );
  });

/** For a profile in which the app has not yet run. */
export const fillBrowser = (page: Page, dump: string) =>
  page.evaluate(async (text) => {
    const { databases, files } = JSON.parse(text, (_, value) => (value?.$bytes ? new Uint8Array(value.$bytes) : value));
    for (const { name, version, stores } of databases) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const { name, keyPath, keys, values } of stores) {
          const store = request.result.createObjectStore(name, { keyPath });
          values.forEach((value: unknown, i: number) => store.put(value, keyPath ? undefined : keys[i]));
        }
      };
      await new Promise((done) => (request.onsuccess = done));
      request.result.close();
    }
    for (const { folder, name, bytes } of files) {
      const parent = await (await navigator.storage.getDirectory()).getDirectoryHandle(folder, { create: true });
      const file = await (await parent.getFileHandle(name, { create: true })).createWritable();
      await file.write(bytes);
      await file.close();
    }
  }, dump);
