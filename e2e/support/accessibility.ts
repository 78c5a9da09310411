import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

/**
 * Fails on any serious or critical finding of axe, in the light theme and in the dark.
 * Set SCREENSHOTS to a folder to keep a picture of each.
 */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // The editor and the charts follow the theme a frame later.
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${Date.now()}-${colorScheme}.png` });
    // Frames hold a learner's own HTML and run no script, so axe cannot enter them.
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false, preload: false })");
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `${colorScheme} theme`).toEqual([]);
  }
}
