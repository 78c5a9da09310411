/** Installs the dependencies when they are missing, or older than the lockfile. It can use none of them. */
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const STAMP = "node_modules/.installed-from";
const lockfile = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== lockfile) {
  console.log("Installing dependencies…");
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
  writeFileSync(STAMP, lockfile);
}
