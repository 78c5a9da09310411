/** Drives the built app as a person does, and times cells from the click to the page saying Ready. */
import { chromium, type BrowserContext, type Page } from "@playwright/test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromiumPath } from "@/scripts/chromium";
import { prelude } from "./loads";

export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), "bronze-lab-bench-"));

/** In the page: clicks a button and resolves with the milliseconds until the kernel is no longer Running. */
const TIME_CLICK = `(label) => new Promise((resolve) => {
  const status = document.querySelector('[role=status][aria-label=Kernel]');
  let hasRun = status.textContent.trim().startsWith("Running");
  const observer = new MutationObserver(() => {
    hasRun ||= status.textContent.trim().startsWith("Running");
    if (!hasRun || status.textContent.trim().startsWith("Running")) return;
    observer.disconnect();
    resolve(performance.now() - started);
  });
  observer.observe(status, { subtree: true, childList: true, characterData: true });
  const started = performance.now();
  document.querySelector('button[aria-label="' + label + '"]').click();
})`;

export class Lab {
  private constructor(
    readonly context: BrowserContext,
    readonly page: Page,
    readonly profile: string,
    private readonly url: string,
  ) {}

  /** The same profile again is the same learner coming back. A profile on disk stores as a real browser does. */
  static async open(url: string, profile = scratchFolder(), serviceWorkers: "allow" | "block" = "block"): Promise<Lab> {
    const options = { executablePath: chromiumPath(), viewport: { width: 1366, height: 768 }, serviceWorkers };
    const context = await chromium.launchPersistentContext(profile, options);
    context.setDefaultTimeout(120_000);
    return new Lab(context, context.pages()[0], profile, url);
  }

  async importNotebook(cells: string[]): Promise<void> {
    const magic = (cell: string): string => (cell.startsWith("%") ? cell.replace(/^/gm, "# MAGIC ") : cell);
    const source = `# Databricks notebook source\n${cells.map(magic).join("\n\n# COMMAND ----------\n\n")}\n`;
    await this.page.goto(this.url);
    const file = { name: "bench.py", mimeType: "text/plain", buffer: Buffer.from(source) };
    await this.page.getByLabel("Import notebook", { exact: true }).setInputFiles(file);
    await this.page.getByRole("status", { name: "Kernel" }).waitFor();
  }

  async ready(): Promise<void> {
    await this.page
      .getByRole("status", { name: "Kernel" })
      .filter({ hasText: /^\s*Ready/ })
      .waitFor();
  }

  /** `index` counts from 0. Gives milliseconds. */
  async runCell(index: number): Promise<number> {
    await this.page.getByRole("group", { name: `Cell ${index + 1},` }).scrollIntoViewIfNeeded();
    return this.timeClick(`Run cell ${index + 1}`);
  }

  timeClick(button: string): Promise<number> {
    return this.page.evaluate(`(${TIME_CLICK})("${button}")`);
  }

  /** What each cell printed. Throws if any failed. */
  async printed(): Promise<string[]> {
    await this.page.getByRole("button", { name: "Export", exact: true }).click();
    const download = this.page.waitForEvent("download");
    await this.page.getByRole("menuitem", { name: /\.ipynb/ }).click();
    const { cells } = JSON.parse(readFileSync(await (await download).path(), "utf8"));
    return cells.map(({ outputs }: any) => {
      const error = outputs.find((output: any) => output.output_type === "error");
      if (error) throw new Error(`${error.ename}: ${error.evalue}`);
      return outputs.flatMap((output: any) => (output.name === "stdout" ? output.text : [])).join("");
    });
  }

  /** The most memory that the tab's process has held, workers included. Linux only. */
  async peakMegabytes(): Promise<number> {
    const session = await this.context.browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const peaks = processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024);
    return Math.max(...peaks);
  }

  async close({ keepProfile = false } = {}): Promise<void> {
    await this.context.close();
    if (!keepProfile) rmSync(this.profile, { recursive: true, force: true });
  }
}

/** Runs `cells` after the prelude and gives `use` their times. */
export async function withCells(
  url: string,
  cells: string[],
  use: (times: number[], lab: Lab) => Promise<void> | void,
): Promise<void> {
  const lab = await Lab.open(url);
  try {
    await lab.importNotebook([prelude("lab", ""), ...cells]);
    await lab.ready();
    const times: number[] = [];
    for (let index = 0; index <= cells.length; index++) times.push(await lab.runCell(index));
    await lab.printed();
    await use(times.slice(1), lab);
  } finally {
    await lab.close();
  }
}
