import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BROWSER_BUNDLE } from "./bundles";
import { filesIn, OUT, urlPath } from "./sources";

/** Bundles the service worker with the list of every file in the finished site. */
export async function buildServiceWorker(): Promise<void> {
  const files = filesIn(OUT).map((file) => {
    const digest = createHash("sha256").update(readFileSync(file)).digest("base64");
    return {
      url: urlPath(OUT, file),
      revision: digest.slice(0, 16),
      integrity: `sha256-${digest}`,
      size: statSync(file).size,
    };
  });
  await build({
    ...BROWSER_BUNDLE,
    format: "iife",
    entryPoints: ["lib/offline/service-worker.ts"],
    outfile: join(OUT, "service-worker.js"),
    define: { ...BROWSER_BUNDLE.define, SITE_FILES: JSON.stringify(files), "process.env.NODE_ENV": '"production"' },
  });
}
