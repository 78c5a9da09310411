export type Side = "lab" | "spark";

export interface Round {
  /** Not timed. */
  before?: string;
  timed: string;
  /** Not timed. Both sides must print the same, from `timed` and this together. */
  after?: string;
}

export interface Workload {
  name: string;
  /** How many times faster than Spark we want to be. */
  goal: number;
  rounds: number;
  setUp?(side: Side): string;
  round(side: Side, round: number): Round;
}

export const roundsFor = (rows: number): number => (rows > 1000 ? 5 : 9);

export const drop = (side: Side, name: string): string =>
  side === "lab" ? `spark.sql("DROP TABLE IF EXISTS ${name}");` : "pass";
