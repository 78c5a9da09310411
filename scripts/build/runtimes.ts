/** Puts DuckDB, parquet-wasm and Pyodide in public/runtime, so that nothing comes from another origin. */
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { compressed } from "./compress";
import { duckdbModuleFile } from "./duckdb";
import { pythonImage } from "./python";
import { ROOT, RUNTIME } from "./sources";

const MODULES = join(ROOT, "node_modules");
const PYODIDE_FILES = ["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];

/** `fetchPacked` reads these. */
async function pack(name: string, file: string): Promise<void> {
  copyFileSync(await compressed(file, "gz"), join(RUNTIME, `${name}.bin`));
}

export async function copyRuntimes(): Promise<void> {
  mkdirSync(join(RUNTIME, "pyodide"), { recursive: true });
  for (const name of PYODIDE_FILES) copyFileSync(join(MODULES, "pyodide", name), join(RUNTIME, "pyodide", name));
  copyFileSync(join(MODULES, "parquet-wasm/esm/parquet_wasm_bg.wasm"), join(RUNTIME, "parquet.wasm"));
  await Promise.all([
    pack("duckdb.wasm", duckdbModuleFile()),
    pythonImage().then((image) =>
      Promise.all([pack("python-package", image.packageFile), pack("python-snapshot", image.snapshotFile)]),
    ),
  ]);
}
