/** Measurements that have no counterpart in Spark. */
import { floors } from "./floors";
import { Lab, withCells } from "./lab";
import { downloads, lessonAndReview } from "./lesson";
import { duration, median, printRow, timed } from "./report";
import { ORDERS, prelude } from "./loads";

const landOrders = (folder: string, files: number, rows: number, first = 0): string =>
  `land(f"{ROOT}/${folder}", order, ORDERS_HEADER, ${files}, ${rows}, ${first})`;
const loadOrders = (folder: string): string => `load("${folder}", "${folder}", "csv", "${ORDERS}")`;

function reopening(what: string, build: string): (url: string) => Promise<void> {
  return (url) =>
    withCells(url, [build, "%sql\nSELECT store, sum(quantity) FROM kept GROUP BY store"], async (_, lab) => {
      const opening = await timed(() => lab.page.reload().then(() => lab.ready()));
      printRow(
        `Reopening ${what}`,
        `${duration(opening)} to Ready, then ${duration(await lab.runCell(2))} for a grouped query`,
      );
    });
}

/** In the page: the gaps between frames, until it is called again. */
const WATCH_FRAMES = `globalThis.gaps = []; { let last = performance.now();
  const tick = (now) => { gaps.push(now - last); last = now; requestAnimationFrame(tick); }; requestAnimationFrame(tick); }`;

export const LAB_ONLY: Record<string, (url: string) => Promise<void>> = {
  Floors: floors,

  Downloads: downloads,

  "Lesson and review": lessonAndReview,

  Stop: async (url) => {
    const runaway = "SELECT count(*) FROM range(3000000) a, range(3000000) b WHERE (a.id * 31 + b.id) % 1000003 = 7";
    const endless = {
      "a Python loop": "while True: pass",
      "a sleep": "import time\ntime.sleep(600)",
      "a runaway query": `%sql\n${runaway}`,
    };
    const lab = await Lab.open(url);
    await lab.importNotebook(Object.values(endless));
    await lab.ready();
    for (const [index, what] of Object.keys(endless).entries()) {
      await lab.page.getByRole("button", { name: `Run cell ${index + 1}` }).click();
      await lab.page.waitForTimeout(1500);
      printRow(`Stopping ${what}`, duration(await lab.timeClick(`Stop cell ${index + 1}`)));
    }
    await lab.close();
  },

  "Landing and growth": (url) =>
    withCells(
      url,
      [1000, 10_000].flatMap((files) => [
        `import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()):\n    for n in range(${files}): dbutils.fs.put(f"{ROOT}/f${files}/{n}.csv", f"{ORDERS_HEADER}\\n{n},NORTH,1,2.50\\n")`,
        loadOrders(`f${files}`),
        ...[0, 1, 2].flatMap((n) => [landOrders(`f${files}`, 1, 1, n), loadOrders(`f${files}`)]),
      ]),
      (times) => {
        for (const [files, [landing, loading, , ...more]] of [
          ["1,000", times.slice(0, 8)],
          ["10,000", times.slice(8)],
        ] as const) {
          const oneMore = median(more.filter((_, i) => i % 2 === 0));
          printRow(
            `${files} files`,
            `${duration(landing)} to land one by one, ${duration(loading)} to load, ${duration(oneMore)} for one more`,
          );
        }
      },
    ),

  "Growth in rows": (url) =>
    withCells(
      url,
      [landOrders("r1", 3, 100_000), loadOrders("r1"), landOrders("r10", 30, 100_000), loadOrders("r10")],
      (times) => printRow("Loading 300,000 and 3M rows", `${duration(times[1])} and ${duration(times[3])}`),
    ),

  "Reopening 1M rows": reopening("a 1M-row table", `${landOrders("kept", 10, 100_000)}\n${loadOrders("kept")}`),

  "Reopening 1,000 versions": reopening(
    "a table of 1,000 versions",
    `spark.sql("CREATE TABLE kept (store STRING, quantity INT)")\nfor n in range(999): spark.sql(f"INSERT INTO kept VALUES ('S{n % 7}', {n})")`,
  ),

  "Memory over 400 rounds": (url) => {
    const rounds = (count: number): string =>
      `for _ in range(${count}):\n    ${loadOrders("round")}\n    spark.sql("DROP TABLE round")\n    dbutils.fs.rm(f"{ROOT}/checkpoints", True)`;
    return withCells(url, [landOrders("round", 2, 10_000), rounds(100)], async (_, lab) => {
      const peaks = [await lab.peakMegabytes()];
      for (let more = 0; more < 3; more++) peaks.push(await lab.runCell(2).then(() => lab.peakMegabytes()));
      printRow(
        "Peak memory after 100, 200, 300 and 400 rounds of create, load and drop",
        `${peaks.map(Math.round).join(", ")} MB`,
      );
    });
  },

  "Typing and scrolling": async (url) => {
    const lab = await Lab.open(url);
    const filler = Array.from({ length: 197 }, (_, n) => `value_${n} = ${n}\nprint(value_${n} * 2)`);
    const endless = `while True:\n    ${loadOrders("busy")}\n    spark.sql("DROP TABLE busy")\n    dbutils.fs.rm(f"{ROOT}/checkpoints", True)`;
    await lab.importNotebook([`${prelude("lab", "")}\n${landOrders("busy", 5, 100_000)}`, endless, "# ", ...filler]);
    const { page } = lab;
    await lab.ready();
    await lab.runCell(0);
    await page.getByRole("button", { name: "Run cell 2", exact: true }).click();
    await page.getByRole("group", { name: "Cell 3," }).locator("[data-cell-source]").click();
    await page.locator(".monaco-editor.focused").waitFor();
    await page.evaluate(WATCH_FRAMES);
    const report = async (what: string, work: () => Promise<void>): Promise<void> => {
      await page.evaluate("gaps.length = 0");
      await work();
      const gaps = (await page.evaluate<number[]>("gaps")).toSorted((a, b) => a - b);
      const text = `frames every ${duration(median(gaps))}; 95% within ${duration(gaps[Math.floor(gaps.length * 0.95)])}`;
      printRow(`${what} in a 200-cell notebook during a load`, text);
    };
    await report("Typing", () =>
      page.keyboard.type("the quick brown fox jumps over the lazy dog ".repeat(2), { delay: 60 }),
    );
    await report("Scrolling", async () => {
      for (let turn = 0; turn < 120; turn++) await page.mouse.wheel(0, 160);
    });
    await lab.close();
  },
};
