/** Starting Pyodide from a memory snapshot in which the package is already imported. */
import type { loadPyodide, PyodideInterface } from "pyodide";

export const PACKAGE_PATH = "/databricks/python/bronze-lab.zip";

export type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

/** Pyodide's own packages are never loaded, so it needs no list of them. */
export function baseOptions(lockFileInfo: object): PyodideOptions {
  return {
    lockFileContents: JSON.stringify({ info: lockFileInfo, packages: {} }),
    env: { TZ: "UTC", HOME: "/home/spark" },
  };
}

/** A snapshot holds memory but no files, so the package is written again after every start. */
export function installPackage(pyodide: PyodideInterface, zip: Uint8Array): void {
  pyodide.FS.mkdirTree(PACKAGE_PATH.slice(0, PACKAGE_PATH.lastIndexOf("/")));
  pyodide.FS.writeFile(PACKAGE_PATH, zip);
}
