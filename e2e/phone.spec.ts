import { expect, test } from "./support/fixture";

const WIDTH = 360;

test.use({ viewport: { width: WIDTH, height: 600 }, hasTouch: true });

test("no page is wider than a phone", async ({ page }) => {
  for (const path of ["./", "teach/", "teach/review/?id=first-load", "open/", "glossary/", "cheat-sheet/"]) {
    await page.goto(path);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(WIDTH);
  }
});

test("a lesson's toolbar leaves room for the cells, and its outline follows the reader", async ({ page, lab }) => {
  await page.goto("lesson/?id=first-load");
  await lab.ready();
  expect((await page.getByRole("banner").boundingBox())!.height).toBeLessThan(110);

  await page.getByRole("region", { name: "Run the first load" }).evaluate((step) => step.scrollIntoView());
  await expect(page.locator("[aria-current=step]")).toContainText("Run the first load");
});
