import { assetUrl } from "@/lib/common/asset-url";
import type { Kernel, KernelOptions } from "./kernel";
import type { Platform, StartWorker } from "./platform";
import { WorkerKernel } from "./worker-kernel";

function bundledWorker<Out, In>(name: string): StartWorker<Out, In> {
  return (onMessage, onDeath) => {
    const worker = new Worker(assetUrl(`runtime/${name}.js`), { type: "module", name });
    worker.onmessage = ({ data }) => onMessage(data);
    worker.onerror = (event) => {
      event.preventDefault();
      onDeath(event.message || "it could not be downloaded");
    };
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer),
      terminate: () => worker.terminate(),
    };
  };
}

export function browserPlatform(): Platform {
  return {
    startEngine: bundledWorker("engine-worker"),
    startPython: bundledWorker("python-worker"),
    locks: navigator.locks,
  };
}

export function startKernel(options: KernelOptions): Kernel {
  return new WorkerKernel(options, browserPlatform());
}
