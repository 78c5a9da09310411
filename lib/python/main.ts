import { loadPyodide } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json";
import { assetUrl } from "@/lib/common/asset-url";
import { fetchPacked } from "@/lib/common/download";
import { baseOptions, installPackage } from "./interpreter";
import { servePython } from "./serve";

servePython(self as unknown as Parameters<typeof servePython>[0], async (onProgress) => {
  const snapshot = fetchPacked("python-snapshot", onProgress).then((response) => response.arrayBuffer());
  const [pyodide, zip] = await Promise.all([
    loadPyodide({ ...baseOptions(lockFile.info), indexURL: assetUrl("runtime/pyodide/"), _loadSnapshot: snapshot }),
    fetchPacked("python-package").then((response) => response.arrayBuffer()),
  ]);
  installPackage(pyodide, new Uint8Array(zip));
  return pyodide;
});
