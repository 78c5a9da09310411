import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

/**
 * Serves a built site on this computer only.
 * @param {string} site The folder that the build made.
 * @param {number} port
 * @returns {Promise<{ url: string, close(): void }>}
 */
export async function serveSite(site, port) {
  /** @type {{ basePath: string, headers: Record<string, string> }} */
  const { basePath, headers } = JSON.parse(readFileSync(join(site, "build.json"), "utf8"));
  const files = sirv(site, { etag: true, brotli: true, maxAge: 0 });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (!request.url?.startsWith(`${basePath}/`)) return response.writeHead(302, { location: `${basePath}/` }).end();
    request.url = request.url.slice(basePath.length);
    files(request, response);
  });
  await new Promise((listening, failed) =>
    server.once("error", failed).listen(port, "127.0.0.1", () => listening(null)),
  );
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://localhost:${address.port}${basePath}/`,
    close: () => void server.close().closeAllConnections(),
  };
}
