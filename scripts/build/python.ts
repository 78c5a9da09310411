/** The Python package as a zip, and a snapshot of Pyodide's memory with all of it imported. */
import { zipSync } from "fflate";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide, type PyodideInterface } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json";
import { BASE_OPTIONS, installPackage, PACKAGE_PATH } from "@/lib/python/interpreter";
import { CACHE, filesIn, fingerprint, ROOT, urlPath, writeWhole } from "./sources";

const PACKAGE = join(ROOT, "lib/python/package");
const [SMALLEST_HOLE, LARGEST_HOLE] = [16, 64 * 1024];
const STALE_AFTER_MS = 15 * 60 * 1000;

/** Importing from source takes tens of milliseconds a module, so those that lessons use are frozen in. */
const WARM_UP = `
import sys
sys.path.insert(0, "${PACKAGE_PATH}")
import csv, datetime, decimal, json, pathlib, random, re, shutil, textwrap, uuid
import _lab.runner, delta.tables, pyspark.sql.functions, pyspark.sql.merge, pyspark.sql.window
import gc
gc.collect()
`;

export interface PythonImage {
  packageFile: string;
  snapshotFile: string;
}

export async function pythonImage(): Promise<PythonImage> {
  const sources = filesIn(PACKAGE).filter((file) => file.endsWith(".py"));
  const folder = join(CACHE, "python");
  const name = join(folder, fingerprint(sources, JSON.stringify([lockFile.info, WARM_UP])));
  const image = { packageFile: `${name}.zip`, snapshotFile: `${name}.snapshot` };
  if (existsSync(image.snapshotFile)) return image;

  const entries = Object.fromEntries(sources.map((file) => [urlPath(PACKAGE, file), readFileSync(file)]));
  const zip = zipSync(entries, { level: 0, mtime: "2020-01-01" });
  const pyodide = await loadPyodide({ ...BASE_OPTIONS, _makeSnapshot: true });
  installPackage(pyodide, zip);
  pyodide.runPython(WARM_UP);
  blankFreeMemory(pyodide);

  writeWhole(image.packageFile, zip);
  writeWhole(image.snapshotFile, pyodide.makeMemorySnapshot());
  removeStale(folder);
  return image;
}

interface Allocator {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _sbrk(bytes: number): number;
}

/** What freed objects left behind would be a fifteenth of the download. Every hole is taken, zeroed and given back. */
function blankFreeMemory(pyodide: PyodideInterface): void {
  const heap = (pyodide as unknown as { _module: Allocator })._module;
  const end = heap._sbrk(0) - LARGEST_HOLE;
  const taken: number[] = [];
  for (let size = LARGEST_HOLE; size >= SMALLEST_HOLE; size /= 2) {
    for (let address = 0; address + size < end;) {
      taken.push((address = heap._malloc(size)));
      heap.HEAPU8.fill(0, address, address + size);
    }
  }
  for (const address of taken) heap._free(address);
}

function removeStale(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_AFTER_MS)
      rmSync(file, { force: true });
  }
}
