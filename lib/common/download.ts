import { assetUrl } from "./asset-url";

/** Each report makes the page draw again, while start-up wants every core. */
const REPORT_EVERY_MS = 250;

/**
 * Fetches a large runtime file. These are stored gzipped, which keeps each under the 25 MiB
 * that static hosts allow and the download small on hosts that do not compress.
 */
export async function fetchPacked(name: string, onProgress?: (fraction: number) => void): Promise<Response> {
  const response = await fetch(assetUrl(`runtime/${name}.bin`));
  if (!response.ok || !response.body) throw new Error(`${name} could not be downloaded (HTTP ${response.status})`);
  const total = Number(response.headers.get("content-length"));
  let received = 0;
  let reportedAt = performance.now();
  const counting = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, next) {
      received += chunk.length;
      if (total > 0 && performance.now() - reportedAt > REPORT_EVERY_MS) {
        reportedAt = performance.now();
        onProgress?.(Math.min(1, received / total));
      }
      next.enqueue(chunk);
    },
  });
  const body = response.body.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "content-type": "application/wasm" } });
}
