/** The workers and the editor are bundled outside Next: Pyodide needs a module worker, and Monaco is large. */
import { build, type BuildOptions } from "esbuild";
import { DUCKDB_LOADER } from "./duckdb";
import { ROOT, RUNTIME } from "./sources";

export const BROWSER_BUNDLE: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "error",
  define: { "process.env.NEXT_PUBLIC_BASE_PATH": JSON.stringify(process.env.BASE_PATH ?? "") },
};

export async function buildBundles(): Promise<void> {
  await build({
    ...BROWSER_BUNDLE,
    outdir: RUNTIME,
    entryPoints: {
      "engine-worker": "lib/engine/worker/main.ts",
      "helper-worker": "lib/engine/worker/helper-main.ts",
      "python-worker": "lib/python/main.ts",
      editor: "lib/editor/monaco-entry.ts",
      "editor-worker": "lib/editor/monaco-worker.ts",
    },
    alias: { "@duckdb/duckdb-wasm/blocking-browser": DUCKDB_LOADER },
    // Pyodide and DuckDB import these only under Node.
    external: ["node:*", "ws", "fs", "path", "crypto", "url", "worker_threads", "perf_hooks"],
    loader: { ".ttf": "file" },
  });
}
