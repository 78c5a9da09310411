import initialize from "parquet-wasm/esm";

/** Starts parquet-wasm. The engine awaits this once; after that, import from "parquet-wasm/esm" and call. */
export async function startParquet(wasm: WebAssembly.Module): Promise<void> {
  await initialize({ module_or_path: wasm });
}
