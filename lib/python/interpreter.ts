/** Starting Pyodide from a memory snapshot in which the package is already imported. */
import { loadPyodide, type PyodideInterface } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json";

export const PACKAGE_PATH = "/databricks/python/bronze-lab.zip";

type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

/** What we use of Emscripten's module, which Pyodide's types leave out. */
interface Runtime {
  HEAP32: Int32Array;
  __PyRuntime: number;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: number;
}

/** Pyodide's own packages are never loaded, so it needs no list of them. */
export const BASE_OPTIONS: PyodideOptions = {
  lockFileContents: JSON.stringify({ info: lockFile.info, packages: {} }),
  env: { TZ: "UTC", HOME: "/home/spark" },
};

/** A snapshot holds memory but no files, so the package is written again after every start. */
export function installPackage(pyodide: PyodideInterface, zip: Uint8Array): void {
  pyodide.FS.mkdirTree(PACKAGE_PATH.slice(0, PACKAGE_PATH.lastIndexOf("/")));
  pyodide.FS.writeFile(PACKAGE_PATH, zip);
}

/**
 * CPython calls every C function through a trampoline, and picks the quickest that its host can run.
 * The snapshot would overwrite that choice with the one made by the Node that built it.
 */
function rememberTrampoline(runtime: Runtime): () => void {
  const slot = (runtime.__PyRuntime + runtime.HEAP32[runtime.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]) / 4;
  const trampoline = runtime.HEAP32[slot];
  return () => void (runtime.HEAP32[slot] = trampoline);
}

/** `indexURL` is the folder of Pyodide's files, with a final slash. */
export async function restorePython(
  indexURL: string,
  snapshot: Promise<Uint8Array>,
  zip: Promise<Uint8Array>,
): Promise<PyodideInterface> {
  const { default: createRuntime } = await import(`${indexURL}pyodide.asm.mjs`);
  let restoreTrampoline: (() => void) | undefined;
  const pyodide = await loadPyodide({
    ...BASE_OPTIONS,
    indexURL,
    _loadSnapshot: snapshot,
    async createPyodideModule(settings) {
      const runtime = await createRuntime(settings);
      restoreTrampoline = rememberTrampoline(runtime);
      return runtime;
    },
  });
  restoreTrampoline?.();
  installPackage(pyodide, await zip);
  return pyodide;
}
