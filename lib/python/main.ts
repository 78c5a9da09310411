import { assetUrl } from "@/lib/common/asset-url";
import { fetchPacked } from "@/lib/common/download";
import { restorePython } from "./interpreter";
import { servePython } from "./serve";

const bytesOf = async (response: Promise<Response>): Promise<Uint8Array> =>
  new Uint8Array(await (await response).arrayBuffer());

servePython(self as unknown as Parameters<typeof servePython>[0], async (onProgress) => {
  const snapshot = bytesOf(fetchPacked("python-snapshot", onProgress));
  const pyodide = await restorePython(assetUrl("runtime/pyodide/"), snapshot, bytesOf(fetchPacked("python-package")));
  // Pyodide has copied the snapshot, but would hold on to its 30 MB. Transferring it away frees them.
  const { buffer } = await snapshot;
  structuredClone(buffer, { transfer: [buffer] });
  return pyodide;
});
