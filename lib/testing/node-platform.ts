import { build } from "esbuild";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { serveEngine } from "@/lib/engine/worker/serve";
import type { Platform } from "@/lib/kernel/platform";
import type { Backend } from "@/lib/storage/backend";
import { WorkspaceStore } from "@/lib/storage/workspace-store";
import { pythonImage, type PythonImage } from "@/scripts/build/python";
import { ROOT } from "@/scripts/build/sources";
import { nodeDatabase } from "./node-runtime";

let prepared: Promise<{ code: string; image: PythonImage }> | undefined;

async function prepare(): Promise<{ code: string; image: PythonImage }> {
  const [image, { outputFiles }] = await Promise.all([
    pythonImage(),
    build({
      absWorkingDir: ROOT,
      entryPoints: ["lib/testing/python-thread.ts"],
      bundle: true,
      platform: "node",
      write: false,
      plugins: [
        {
          name: "pyodide finds its files beside itself",
          setup: (bundler) =>
            bundler.onResolve({ filter: /^pyodide$/ }, () => ({
              path: join(ROOT, "node_modules/pyodide/pyodide.js"),
              external: true,
            })),
        },
      ],
    }),
  ]);
  return { code: outputFiles[0].text, image };
}

/** Python runs in a thread, as it must to block. The engine shares the test's thread, so a runaway query cannot be ended. */
export async function nodePlatform(backend: Backend, onStore: (store: WorkspaceStore) => void): Promise<Platform> {
  const { code, image } = await (prepared ??= prepare());
  return {
    startEngine(onMessage) {
      const { port1: page, port2: engine } = new MessageChannel();
      page.onmessage = ({ data }) => onMessage(data);
      serveEngine(engine as Parameters<typeof serveEngine>[0], {
        openDatabase: nodeDatabase,
        async openWorkspace() {
          const store = await WorkspaceStore.open(backend);
          onStore(store);
          return { store };
        },
      });
      return {
        post: (message, transfer = []) => page.postMessage(message, transfer),
        terminate() {
          // Nothing ends work on our own thread, so its streams are asked to stop.
          page.postMessage({ kind: "request", id: 0, method: "stopStreams", params: {}, run: {} });
          page.close();
        },
      };
    },
    startPython(onMessage, onDeath) {
      const workerData = { ...image, runtimeFolder: join(ROOT, "node_modules/pyodide/") };
      const thread = new Worker(code, { eval: true, workerData, resourceLimits: { stackSizeMb: 16 } });
      thread.on("message", onMessage).on("error", (error) => onDeath(error.message));
      return {
        post: (message, transfer = []) => thread.postMessage(message, transfer as never[]),
        terminate: () => void thread.terminate(),
      };
    },
  };
}
