import { serveEncoding } from "@/lib/formats/parquet/encoder-thread";
import { startParquet } from "@/lib/formats/parquet/library";

onmessage = async ({ data }: MessageEvent<{ wasm: WebAssembly.Module; shared: SharedArrayBuffer }>) => {
  await startParquet(data.wasm);
  serveEncoding(data.shared);
};
