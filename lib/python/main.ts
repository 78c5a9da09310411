import { assetUrl } from "@/lib/common/asset-url";
import { fetchPacked } from "@/lib/common/download";
import { restorePython } from "./interpreter";
import { servePython } from "./serve";

const bytesOf = async (response: Promise<Response>): Promise<Uint8Array> =>
  new Uint8Array(await (await response).arrayBuffer());

servePython(self as unknown as Parameters<typeof servePython>[0], (onProgress) =>
  restorePython(
    assetUrl("runtime/pyodide/"),
    bytesOf(fetchPacked("python-snapshot", onProgress)),
    bytesOf(fetchPacked("python-package")),
  ),
);
