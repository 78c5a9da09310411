/** The Python worker under Node. node-platform.ts bundles this and starts it as a thread. */
import { readFile } from "node:fs/promises";
import { parentPort, workerData } from "node:worker_threads";
import { restorePython } from "@/lib/python/interpreter";
import { servePython } from "@/lib/python/serve";

servePython(parentPort as unknown as Parameters<typeof servePython>[0], () =>
  restorePython(workerData.runtimeFolder, readFile(workerData.snapshotFile), readFile(workerData.packageFile)),
);
