export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`);

export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

export function printRatio(name: string, goal: number, lab: number[], spark: number[], peak = ""): void {
  const ratio = median(spark) / median(lab);
  printRow(
    name,
    duration(median(lab)),
    duration(median(spark)),
    `${ratio.toFixed(1)}×`,
    `${goal}×${ratio < goal ? ", missed" : ""}`,
    peak,
  );
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
