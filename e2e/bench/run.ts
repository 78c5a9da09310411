/** `npm run bench [-- PATTERN]`: times the built app beside local PySpark. docs/performance.md has the method. */
import { cpus, totalmem } from "node:os";
import { OUT } from "@/scripts/build/sources";
import { serveSite } from "@/scripts/server.mjs";
import { Lab } from "./lab";
import { LAB_ONLY } from "./lab-only";
import { prelude } from "./loads";
import { printHeader, printRatio } from "./report";
import { Spark } from "./spark";
import { timeStartUp } from "./start-up";
import type { Side, Workload } from "./workload";
import { WORKLOADS } from "./workloads";

const chosen = new RegExp(process.argv[2] ?? "", "i");

interface Cell {
  source: string;
  /** Whether it is timed, and whether what it prints is compared. */
  role: "setUp" | "timed" | "after";
}

function cellsOf(workload: Workload, side: Side, sparkFolder: string): Cell[] {
  const rounds = Array.from({ length: workload.rounds }, (_, round) => workload.round(side, round));
  const cells: [string | undefined, Cell["role"]][] = [
    [prelude(side, sparkFolder), "setUp"],
    [workload.setUp?.(side), "setUp"],
    ...rounds.flatMap(({ before, timed, after }): typeof cells => [
      [before, "setUp"],
      [timed, "timed"],
      [after, "after"],
    ]),
  ];
  return cells.flatMap(([source, role]) => (source ? [{ source, role }] : []));
}

const withRole = <T>(cells: Cell[], values: T[], ...roles: Cell["role"][]): T[] =>
  values.filter((_, i) => roles.includes(cells[i].role));

const sparkResults = new Map<string, Awaited<ReturnType<Spark["run"]>>[]>();

/** The lab's Python and SQL forms of one load have the same counterpart. */
async function runOnce(spark: Spark, cells: Cell[]): Promise<Awaited<ReturnType<Spark["run"]>>[]> {
  const key = JSON.stringify(cells);
  const results = sparkResults.get(key) ?? [];
  for (const { source } of cells.slice(results.length)) results.push(await spark.run(source));
  sparkResults.set(key, results);
  return results;
}

async function compare(workload: Workload, url: string, spark: Spark): Promise<void> {
  const labCells = cellsOf(workload, "lab", spark.folder);
  const lab = await Lab.open(url);
  await lab.importNotebook(labCells.map(({ source }) => source));
  await lab.ready();
  const labTimes: number[] = [];
  for (const index of labCells.keys()) labTimes.push(await lab.runCell(index));
  const peak = process.platform === "linux" ? `${Math.round(await lab.peakMegabytes())} MB` : "";
  const labText = withRole(labCells, await lab.printed().finally(() => lab.close()), "timed", "after").join("");

  const sparkCells = cellsOf(workload, "spark", spark.folder);
  const results = await runOnce(spark, sparkCells);
  const sparkText = withRole(sparkCells, results, "timed", "after")
    .map(({ text }) => text)
    .join("");
  if (labText !== sparkText)
    throw new Error(`${workload.name}: the lab printed\n${labText}but Spark printed\n${sparkText}`);

  const sparkTimes = withRole(sparkCells, results, "timed").map(({ milliseconds }) => milliseconds);
  printRatio(workload.name, workload.goal, withRole(labCells, labTimes, "timed"), sparkTimes, peak);
}

const server = await serveSite(process.env.SITE ?? OUT, 0);
console.log(`${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB. Times are medians.`);
console.log(
  "Spark has no cloudFiles or Delta here: its side of a load is a file stream into Parquet with a checkpoint.",
);
printHeader("Work", "Bronze Lab", "Spark", "Ratio", "Goal", "Peak memory");
if (chosen.test("First visit")) await timeStartUp(server.url);

const workloads = WORKLOADS.filter(({ name }) => chosen.test(name));
if (workloads.length > 0) {
  const spark = new Spark();
  try {
    await spark.run("spark.range(1).count()");
    for (const workload of workloads) await compare(workload, server.url, spark);
  } finally {
    await spark.close();
  }
}

printHeader("Bronze Lab alone", "Measured");
for (const [name, measure] of Object.entries(LAB_ONLY)) if (chosen.test(name)) await measure(server.url);
server.close();
