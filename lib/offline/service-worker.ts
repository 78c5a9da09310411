/**
 * Keeps one whole version of the site for use offline, and adds the headers that a plain static
 * host cannot. A new version installs beside the old and takes over once every tab has closed.
 */
import { Serwist } from "serwist";
import { assetUrl } from "@/lib/common/asset-url";
import HEADERS from "./headers.json";
import { INSTALL_CHANNEL, type InstallProgress } from "./install-progress";

/** Written in by scripts/build/service-worker.ts. */
declare const SITE_FILES: { url: string; revision: string; integrity: string; size: number }[];

type InstallEvent = Parameters<Serwist["handleInstall"]>[0];
type FetchEvent = Event & { request: Request; respondWith(response: Promise<Response>): void };

const address = (path: string): string => new URL(assetUrl(path), location.href).href;
const sizes = new Map(SITE_FILES.map(({ url, size }) => [address(url), size]));
const progress: InstallProgress = { bytes: 0, totalBytes: SITE_FILES.reduce((total, { size }) => total + size, 0) };
const channel = new BroadcastChannel(INSTALL_CHANNEL);

const serwist = new Serwist({
  clientsClaim: true,
  // Each file's integrity is checked, so an upload that is half done cannot be installed.
  precacheEntries: SITE_FILES.map(({ url, revision, integrity }) => ({ url: address(url), revision, integrity })),
  precacheOptions: {
    concurrency: 4,
    plugins: [
      {
        // The page has usually just downloaded the large files. Asking whether they changed saves doing so twice.
        requestWillFetch: async ({ request }) => new Request(request, { cache: "no-cache" }),
        async handlerDidComplete({ request }) {
          progress.bytes += sizes.get(request.url) ?? 0;
          channel.postMessage(progress);
        },
      },
    ],
  },
});

async function respond(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const file = origin + decodeBrackets(pathname) + (pathname.endsWith("/") ? "index.html" : "");
  const response = (await serwist.matchPrecache(file)) ?? (await fetch(request));
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(HEADERS)) headers.set(name, value);
  const hasBody = request.method === "GET" && response.status !== 304;
  return new Response(hasBody ? response.body : null, { status: response.status, headers });
}

/** Next escapes the brackets in some of its files' names when it asks for them. */
const decodeBrackets = (path: string): string => path.replaceAll("%5B", "[").replaceAll("%5D", "]");

addEventListener("install", (event) => void serwist.handleInstall(event as InstallEvent));
addEventListener("activate", (event) => void serwist.handleActivate(event as InstallEvent));
addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  if (request.url.startsWith(address("/"))) (event as FetchEvent).respondWith(respond(request));
});
