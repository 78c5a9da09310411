/** Builds the static site into out/, unless it is already built from these very sources. */
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import headers from "@/lib/offline/headers.json";
import { buildBundles } from "./build/bundles";
import { compressed } from "./build/compress";
import { copyRuntimes } from "./build/runtimes";
import { buildServiceWorker } from "./build/service-worker";
import { filesIn, fingerprint, OUT, ROOT, RUNTIME } from "./build/sources";

const SOURCES = [
  "app",
  "components",
  "lib",
  "public",
  "scripts/build",
  "scripts/build.ts",
  "next.config.js",
  "package-lock.json",
];
const STAMP = join(OUT, "build.json");
const basePath = process.env.BASE_PATH ?? "";

if (!/^(\/[\w.~-]+)*$/.test(basePath))
  throw new Error(`BASE_PATH must look like /lab, with no final slash: ${basePath}`);

const sources = SOURCES.flatMap((path) => filesIn(join(ROOT, path))).filter(
  (file) => !file.startsWith(RUNTIME) && !/\.(test\.ts|jsonl)$/.test(file),
);
const stamp = JSON.stringify({ basePath, headers, sources: fingerprint(sources) });

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== stamp) {
  console.error("Building Bronze Lab…");
  rmSync(RUNTIME, { recursive: true, force: true });
  await Promise.all([buildBundles(), copyRuntimes()]);
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  execFileSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
    cwd: ROOT,
    env,
    stdio: ["ignore", 2, 2],
  });
  await buildServiceWorker();
  // Our own server sends these in place of the originals. Other hosts compress for themselves.
  const compressible = filesIn(OUT).filter((file) => /\.(js|mjs|css|html|wasm|py|zip)$/.test(file));
  await Promise.all(compressible.map(async (file) => copyFileSync(await compressed(file, "br"), `${file}.br`)));
  writeFileSync(STAMP, stamp);
}
