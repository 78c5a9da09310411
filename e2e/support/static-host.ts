import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { ROOT } from "@/scripts/build/sources";

export const SUB_PATH = "/class/lab";

/** Builds the site for `SUB_PATH` beside the usual build, and gives its folder. */
export function buildForSubPath(): string {
  const env = { ...process.env, BASE_PATH: SUB_PATH, SITE_DIR: ".cache/sub-path-site" };
  execFileSync("npm", ["run", "-s", "build"], { cwd: ROOT, env, stdio: "pipe" });
  return join(ROOT, env.SITE_DIR);
}

/** A host that only sends files: no isolation headers, no policy, no compression. */
export async function staticHost(folder: string) {
  const files = sirv(folder, { dev: true });
  const state = { isUp: true, requests: 0 };
  const server = createServer((request, response) => {
    state.requests++;
    if (!state.isUp) return request.destroy();
    if (!request.url!.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
    request.url = request.url!.slice(SUB_PATH.length);
    files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => void server.close().closeAllConnections();
  return Object.assign(state, { port, url: `http://localhost:${port}${SUB_PATH}/`, close });
}
