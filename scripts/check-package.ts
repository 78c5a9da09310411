/** Installs the package outside the checkout, from `npm pack` and from a git URL, and runs a notebook on each. */
import { chromium } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./build/sources";
import { chromiumPath } from "./chromium";

const NOTEBOOK = '# Databricks notebook source\nprint("sum", spark.sql("SELECT sum(id) FROM range(10)").first()[0])\n';

const npm = (cwd: string, ...args: string[]): string =>
  execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

async function runNotebook(url: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    const file = { name: "check.py", mimeType: "text/plain", buffer: Buffer.from(NOTEBOOK) };
    await page.getByLabel("Import notebook", { exact: true }).setInputFiles(file);
    await page.getByRole("button", { name: "Run all", exact: true }).click();
    await page.getByText("sum 45").waitFor({ timeout: 120_000 });
  } finally {
    await browser.close();
  }
}

async function check(label: string, source: (folder: string) => string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "bronze-lab-"));
  writeFileSync(join(folder, "package.json"), "{}");
  npm(folder, "install", source(folder));
  const server = spawn(join(folder, "node_modules/.bin/bronze-lab"), {
    cwd: folder,
    env: { ...process.env, PORT: "0" },
  });
  try {
    const [printed] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
    const url = /running at (\S+)/.exec(String(printed))?.[1];
    if (!url) throw new Error(`bronze-lab did not start: ${printed}`);
    await runNotebook(url);
    console.log(`Installed from ${label}, bronze-lab serves the working app.`);
  } finally {
    server.kill();
    rmSync(folder, { recursive: true });
  }
}

await check("npm pack", (folder) =>
  join(folder, npm(ROOT, "pack", "--pack-destination", folder).trim().split("\n").at(-1) ?? ""),
);
await check("a git URL", () => `git+${pathToFileURL(ROOT)}`);
