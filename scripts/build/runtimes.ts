/** Puts DuckDB, parquet-wasm and Pyodide in public/runtime, so that nothing comes from another origin. */
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { pythonImage } from "./python";
import { CACHE, fingerprint, ROOT, RUNTIME } from "./sources";

const MODULES = join(ROOT, "node_modules");
const PYODIDE_FILES = ["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];

/** The path of a gzipped copy. Compressing is slow, so copies are kept by their source's fingerprint. */
export async function gzipped(file: string): Promise<string> {
  const copy = join(CACHE, "gzip", fingerprint([file]));
  mkdirSync(join(CACHE, "gzip"), { recursive: true });
  if (!existsSync(copy)) writeFileSync(copy, await promisify(gzip)(readFileSync(file)));
  return copy;
}

/** `fetchPacked` reads these. */
async function pack(name: string, file: string): Promise<void> {
  copyFileSync(await gzipped(file), join(RUNTIME, `${name}.bin`));
}

export async function copyRuntimes(): Promise<void> {
  mkdirSync(join(RUNTIME, "pyodide"), { recursive: true });
  for (const name of PYODIDE_FILES) copyFileSync(join(MODULES, "pyodide", name), join(RUNTIME, "pyodide", name));
  await Promise.all([
    pack("duckdb.wasm", join(MODULES, "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm")),
    pack("parquet.wasm", join(MODULES, "parquet-wasm/esm/parquet_wasm_bg.wasm")),
    pythonImage().then((image) =>
      Promise.all([pack("python-package", image.packageFile), pack("python-snapshot", image.snapshotFile)]),
    ),
  ]);
}
