import type { Name, Options, Relation } from "@/lib/sql/plan/relation";

/** `interval` is as the user wrote it, such as `10 seconds`. */
export type Trigger = { kind: "availableNow" | "once" } | { kind: "processingTime" | "continuous"; interval: string };

/** Everything that a `DataStreamWriter` collected. */
export interface StreamSpec {
  input: Relation;
  /** `toTable(name)` or `start(path)`. A path may also come as the `path` option. */
  target?: { table: Name } | { path: string };
  format?: string;
  /** The handle of a Python function, which is called with a staged relation and the batch id. */
  foreachBatch?: number;
  outputMode?: string;
  trigger?: Trigger;
  queryName?: string;
  options: Options;
  partitionBy?: string[];
  clusterBy?: string[];
}
