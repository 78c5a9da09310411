/** Drives a notebook or a lesson as a learner does, by accessible names. */
import { expect, type Locator, type Page } from "@playwright/test";
import { readFile } from "node:fs/promises";

export const sourceNotebook = (cells: string[]) =>
  `# Databricks notebook source\n${cells.join("\n\n# COMMAND ----------\n\n")}\n`;

export const fileOf = (name: string, contents: string | Uint8Array) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(contents),
});

export class Lab {
  readonly kernel: Locator;
  readonly cells: Locator;

  constructor(readonly page: Page) {
    this.kernel = page.getByRole("status", { name: "Kernel" });
    this.cells = page.getByRole("group", { name: /^Cell \d+,/ });
  }

  /** A cell by its number from 1, or the first whose text contains `which`. */
  cell(which: number | string): Locator {
    if (typeof which === "string") return this.cells.filter({ hasText: which }).first();
    return this.page.getByRole("group", { name: new RegExp(`^Cell ${which},`) });
  }

  output(cell: Locator): Locator {
    return cell.getByRole("group", { name: /^Output of cell/ });
  }

  /** The code of a cell that is not being edited. */
  code(cell: Locator): Locator {
    return cell.getByRole("textbox", { name: /^Code of cell/ });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async importFiles(...files: ReturnType<typeof fileOf>[]) {
    await this.page.goto("./");
    await this.page.getByLabel("Import notebook", { exact: true }).setInputFiles(files);
  }

  /** Imports a Python notebook of these cells and waits for it to open. */
  async open(cells: string[], name = "test") {
    await this.importFiles(fileOf(`${name}.py`, sourceNotebook(cells)));
    await expect(this.page.getByRole("textbox", { name: "Notebook name" })).toHaveValue(name);
  }

  async ready() {
    await expect(this.kernel).toHaveText(/^Ready/, { timeout: 240_000 });
  }

  async runAll() {
    await this.button("Run all").click();
    await this.ready();
  }

  async run(cell: Locator) {
    await cell.getByRole("button", { name: /^Run cell/ }).click();
    await this.ready();
  }

  /** Puts the cursor in a cell's code, once Monaco has taken it over. */
  async edit(cell: Locator) {
    await cell.focus();
    await this.page.keyboard.press("Enter");
    await expect(cell.locator(".monaco-editor textarea:focus")).toBeAttached();
  }

  /** Replaces a cell's code, and returns the cell. */
  async write(cell: Locator, code: string): Promise<Locator> {
    const pinned = this.page.locator(`[data-cell-id="${await cell.getAttribute("data-cell-id")}"]`);
    await this.edit(pinned);
    await this.page.keyboard.press("ControlOrMeta+a");
    // Pasted, because the editor indents each line that is typed.
    await pinned.locator(".monaco-editor textarea:focus").evaluate((input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, code);
    await pinned.focus();
    await expect(this.code(pinned)).toHaveValue(code);
    return pinned;
  }

  /** The rows in view in the last grid within `scope`, as text. */
  async rows(scope: Locator): Promise<string[][]> {
    const grid = scope.getByRole("grid").last();
    await grid.waitFor();
    return grid.evaluate((element) =>
      [...element.querySelectorAll('[role="row"]')]
        .slice(1)
        .map((row) => [...row.children].map((cell) => cell.textContent)),
    );
  }

  async choose(menu: string, item: string | RegExp) {
    await this.button(menu).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** The file that `action` downloads. */
  async downloaded(action: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return fileOf(download.suggestedFilename(), await readFile(await download.path()));
  }
}
