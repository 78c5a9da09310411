import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const RUNTIME = join(ROOT, "public/runtime");
export const CACHE = join(ROOT, ".cache");
/** next.config.js reads the same setting. */
export const OUT = join(ROOT, process.env.SITE_DIR ?? "out");

/** Every file at or below `path`, sorted. */
export function filesIn(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

export const urlPath = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, "/");

/** Changes whenever the name or the contents of any of the files does. */
export function fingerprint(files: string[], salt = ""): string {
  const hash = createHash("sha256").update(salt);
  for (const file of files) hash.update(urlPath(ROOT, file)).update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

/** Test processes build side by side, so none may see half of a file. */
export function writeWhole(file: string, bytes: Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, bytes);
  renameSync(`${file}.${process.pid}`, file);
}
