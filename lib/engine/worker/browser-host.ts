import { BROWSER_RUNTIME, createDuckDB, VoidLogger } from "@duckdb/duckdb-wasm/blocking-browser";
import { assetUrl } from "@/lib/common/asset-url";
import { fetchPacked } from "@/lib/common/download";
import { SparkError } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import type { StartHelper } from "@/lib/common/threads/threads";
import { startParquet } from "@/lib/formats/parquet/library";
import { Database } from "@/lib/sql/runtime/database";
import { withScalarFunctions } from "@/lib/sql/runtime/scalar-functions";
import { BrowserBackend } from "@/lib/storage/browser-backend";
import { MemoryBackend } from "@/lib/storage/memory-backend";
import { WorkspaceStore } from "@/lib/storage/workspace-store";
import type { EngineHost } from "./serve";

const STORAGE_REFUSED =
  "This browser refuses to store files here, as private windows often do. Everything works, but files and tables will be gone when you close or reload this tab.";

const RESERVED_HEAP_BYTES = 256 * 1024 * 1024;
/** Each holds memory of its own, and past this many the engine cannot feed them. */
const MAX_HELPERS = 3;

type Instantiated = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/** Each growth of a WebAssembly memory sets off a garbage collection. Pages cost nothing until they are used. */
function reserveHeap(bindings: unknown): void {
  const { mod } = bindings as { mod: { _malloc(bytes: number): number; _free(address: number): void } };
  mod._free(mod._malloc(RESERVED_HEAP_BYTES));
}

let parquetModule: WebAssembly.Module;

const startHelper: StartHelper = (room, onLost) => {
  const thread = new Worker(assetUrl("runtime/helper-worker.js"), { type: "module" });
  thread.onerror = (event) => {
    event.preventDefault();
    onLost();
  };
  thread.postMessage({ wasm: parquetModule, room });
  return thread as ReturnType<StartHelper>;
};

export const browserHost: EngineHost = {
  helpers: Array.from({ length: Math.min(navigator.hardwareConcurrency - 1, MAX_HELPERS) }, () => startHelper),

  async openDatabase(onProgress) {
    const [wasm] = await Promise.all([
      WebAssembly.compileStreaming(fetchPacked("duckdb.wasm", onProgress)),
      WebAssembly.compileStreaming(fetch(assetUrl("runtime/parquet.wasm"))).then((wasm) =>
        startParquet((parquetModule = wasm)),
      ),
    ]);
    const bundle = { mainModule: "", mainWorker: "" };
    const bindings = await createDuckDB(
      { mvp: bundle, eh: bundle },
      new VoidLogger(),
      withScalarFunctions(BROWSER_RUNTIME),
    );
    await new Promise((resolve, reject) => {
      // The library would fetch the module itself, unpacked, and say nothing if that failed.
      const instantiateWasm = (imports: WebAssembly.Imports, done: Instantiated): object => {
        Object.assign(globalThis, { DUCKDB_RUNTIME: BROWSER_RUNTIME });
        WebAssembly.instantiate(wasm, imports).then((instance) => done(instance, wasm), reject);
        return {};
      };
      Object.assign(bindings, { instantiateWasm })
        .instantiate(() => undefined)
        .then(resolve, reject);
    });
    reserveHeap(bindings);
    return new Database(bindings);
  },

  async openWorkspace(workspaceId) {
    const inMemory = (): Promise<WorkspaceStore> => WorkspaceStore.open(new MemoryBackend());
    if (workspaceId === undefined) return { store: await inMemory(), isInMemory: true };
    const backend = await BrowserBackend.open(workspaceId).catch((error) => {
      if (error instanceof SparkError) throw error;
    });
    if (!backend) return { store: await inMemory(), isInMemory: true, notice: STORAGE_REFUSED };
    const store = await WorkspaceStore.open(backend);
    const { length } = await store.missingFiles();
    const notice = `The browser has lost the contents of ${countOf(length, "stored file")}. The rest of your work is here. Replace what is missing, or reset this workspace.`;
    return length > 0 ? { store, notice } : { store };
  },
};
