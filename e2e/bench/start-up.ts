import { Lab } from "./lab";
import { printRatio, timed } from "./report";
import { Spark } from "./spark";

const QUERY = 'print("total", spark.sql("SELECT sum(id) FROM range(10)").first()[0])';
const ROUNDS = 3;

async function runToResult({ page }: Lab): Promise<void> {
  await page.getByRole("button", { name: "Run all", exact: true }).click();
  await page
    .getByRole("status", { name: "Kernel" })
    .filter({ hasText: /^\s*Running/ })
    .waitFor();
  // Playwright's own waiting backs off to half a second between looks.
  await page.waitForFunction(() => /^\s*Ready/.test(document.querySelector("[aria-label=Kernel]")!.textContent));
}

/** From asking for the page, or from starting Python, to the first query's result. The browser is already open. */
export async function timeStartUp(url: string): Promise<void> {
  const times = { first: [] as number[], again: [] as number[], spark: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const first = await Lab.open(url, undefined, "allow");
    times.first.push(await timed(() => first.importNotebook([QUERY]).then(() => runToResult(first))));
    if ((await first.printed())[0] !== "total 45\n") throw new Error("The first query gave a wrong answer");
    await first.page
      .getByRole("status", { name: "Offline" })
      .filter({ hasText: /^\s*Ready/ })
      .waitFor({ state: "attached" });
    const notebook = first.page.url();
    await first.close({ keepProfile: true });

    const again = await Lab.open(url, first.profile, "allow");
    times.again.push(await timed(() => again.page.goto(notebook).then(() => runToResult(again))));
    await again.close();

    const spark = new Spark();
    times.spark.push(await timed(() => spark.run(QUERY)));
    await spark.close();
  }
  printRatio("First visit to first query result", 2, times.first, times.spark);
  printRatio("Return visit to first query result", 3, times.again, times.spark);
}
