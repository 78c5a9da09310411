/** The Python worker under Node. testing/lab.ts bundles this and starts it as a thread. */
import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { loadPyodide } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json";
import { baseOptions, installPackage } from "@/lib/python/interpreter";
import { servePython } from "@/lib/python/serve";

servePython(parentPort as unknown as Parameters<typeof servePython>[0], async () => {
  const snapshot = new Uint8Array(readFileSync(workerData.snapshotFile));
  const pyodide = await loadPyodide({ ...baseOptions(lockFile.info), _loadSnapshot: snapshot });
  installPackage(pyodide, readFileSync(workerData.packageFile));
  return pyodide;
});
