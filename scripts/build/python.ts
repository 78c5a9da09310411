/** The Python package as a zip, and a snapshot of Pyodide's memory with all of it imported. */
import { zipSync } from "fflate";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json";
import { BASE_OPTIONS, installPackage, PACKAGE_PATH } from "@/lib/python/interpreter";
import { CACHE, filesIn, fingerprint, ROOT, urlPath } from "./sources";

const PACKAGE = join(ROOT, "lib/python/package");
const STALE_AFTER_MS = 15 * 60 * 1000;

/** Importing from source takes tens of milliseconds a module, so those that lessons use are frozen in. */
const WARM_UP = `
import sys
sys.path.insert(0, "${PACKAGE_PATH}")
import csv, datetime, decimal, json, pathlib, random, re, shutil, textwrap, uuid
import _lab.runner, delta.tables, pyspark.sql.functions, pyspark.sql.merge, pyspark.sql.window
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

  mkdirSync(folder, { recursive: true });
  removeStale(folder);
  writeWhole(image.packageFile, zip);
  writeWhole(image.snapshotFile, pyodide.makeMemorySnapshot());
  return image;
}

function removeStale(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_AFTER_MS)
      rmSync(file, { force: true });
  }
}

/** Test processes build side by side, so none may see half of a file. */
function writeWhole(file: string, bytes: Uint8Array): void {
  writeFileSync(`${file}.${process.pid}`, bytes);
  renameSync(`${file}.${process.pid}`, file);
}
