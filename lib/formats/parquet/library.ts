import initialize from "parquet-wasm/esm";

const RESERVED_HEAP_BYTES = 64 * 1024 * 1024;

/** Starts parquet-wasm. The engine awaits this once; after that, import from "parquet-wasm/esm" and call. */
export async function startParquet(wasm: WebAssembly.Module): Promise<void> {
  const { __wbindgen_malloc: allocate, __wbindgen_free: free } = await initialize({ module_or_path: wasm });
  // Its allocator grows the memory in small steps, and each step sets off a garbage collection.
  free(allocate(RESERVED_HEAP_BYTES, 1), RESERVED_HEAP_BYTES, 1);
}
