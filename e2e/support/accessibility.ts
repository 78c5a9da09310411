import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

/** Fails on any serious or critical finding of axe, in the light theme and in the dark. */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // Frames hold a learner's own HTML and run no script, so axe cannot enter them.
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false, preload: false })");
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `${colorScheme} theme`).toEqual([]);
  }
}
