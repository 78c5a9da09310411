import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixture";

/** Runs cell 1, and gives its output at the very moment that the status says Ready again. */
const outputAtReady = (page: Page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        const status = document.querySelector("[aria-label=Kernel]")!;
        new MutationObserver(() => {
          if (status.textContent === "Ready")
            resolve(document.querySelector('[aria-label="Output of cell 1"]')?.textContent);
        }).observe(status, { subtree: true, characterData: true });
        document.querySelector<HTMLElement>('[aria-label="Run cell 1"]')!.click();
      }),
  );

test("each run's own result is on the page when the status says Ready", async ({ page, lab }) => {
  await lab.open(['runs = globals().get("runs", 0) + 1\nprint("run", runs)']);
  await lab.ready();
  for (const run of [1, 2, 3]) expect(await outputAtReady(page)).toBe(`run ${run}\n`);
});

test("a rerun starts with a fresh grid, and is saved", async ({ page, lab }) => {
  await lab.open(['first = globals().get("first", -2) + 2\ndisplay(spark.range(first, first + 2))']);
  const cell = lab.cell(1);
  await lab.run(cell);
  await cell.getByRole("columnheader").dblclick();
  expect(await lab.rows(cell)).toEqual([["1"], ["0"]]);
  await lab.run(cell);
  expect(await lab.rows(cell)).toEqual([["2"], ["3"]]);
  await page.reload();
  expect(await lab.rows(cell)).toEqual([["2"], ["3"]]);
});

test("a double click runs a cell once", async ({ lab }) => {
  await lab.open(["runs = 0", "runs += 1", "print(runs)"]);
  await lab.run(lab.cell(1));
  const button = lab.button("Run cell 2");
  await button.click();
  await lab.ready();
  await button.dispatchEvent("click", { detail: 2 });
  await lab.run(lab.cell(3));
  await expect(lab.output(lab.cell(3))).toHaveText("1");
});
