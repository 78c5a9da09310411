import { chromium } from "@playwright/test";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function findOnPath(names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
}

/** The browser named by CHROMIUM_PATH, else one on PATH, else Playwright's own, installed if need be. */
export function chromiumPath(): string {
  const found = process.env.CHROMIUM_PATH ?? findOnPath(NAMES);
  if (found) return found;
  if (!existsSync(chromium.executablePath())) execSync("npx playwright install chromium", { stdio: "inherit" });
  return chromium.executablePath();
}
