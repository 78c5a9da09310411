/** Installs the dependencies when any is missing or differs from the lockfile. It can use none of them. */
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});

const installed = packagesIn("node_modules/.package-lock.json");
const isCurrent = Object.entries(packagesIn("package-lock.json")).every(
  ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
);

if (!isCurrent) {
  console.error("Installing dependencies…");
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: ["ignore", 2, 2] });
}
