import { serveJobs, type Room } from "@/lib/common/threads/job";
import { startParquet } from "@/lib/formats/parquet/library";
import { HELPER_JOBS } from "./helper-jobs";

onmessage = async ({ data }: MessageEvent<{ wasm: WebAssembly.Module; room: Room }>) => {
  await startParquet(data.wasm);
  serveJobs(self as unknown as Parameters<typeof serveJobs>[0], data.room, HELPER_JOBS);
};
