import type { Expression, PythonUdf } from "./plan/expression";
import type { ReadRelation, Relation } from "./plan/relation";
import type { DataType, Field } from "./types/data-type";
import type { WireValue } from "./values/value";

export type Compute = "classic" | "serverless";

export interface SqlFunction {
  parameters: { name: string; type: DataType; defaultText?: string }[];
  returnType?: DataType;
  /** Set for RETURNS TABLE. Without `columns`, they are those of the body. */
  table?: { columns?: Field[] };
  bodyText: string;
}

export const isTableFunction = (
  callee: SqlFunction | PythonUdf,
): callee is SqlFunction & Required<Pick<SqlFunction, "table">> => "table" in callee && callee.table !== undefined;

export interface SqlVariable {
  type: DataType;
  value: WireValue;
  /** What `SET VAR x = DEFAULT` evaluates. */
  defaultValue: Expression;
}

/** By lower-case name. */
export type Variables = Record<string, SqlVariable>;

export interface Widget {
  kind: "text" | "dropdown" | "combobox" | "multiselect";
  name: string;
  label?: string;
  value: string;
  choices?: string[];
}

/** One notebook's state in the engine. It is JSON, so that it outlives a replaced worker. */
export interface Session {
  compute: Compute;
  catalog: string;
  schema: string;
  /** Only what `spark.conf` and SET have changed. */
  settings: Record<string, string>;
  /** By lower-case name; global ones begin `global_temp.`. */
  temporaryViews: Record<string, Relation>;
  /** By lower-case name. */
  temporaryFunctions: Record<string, SqlFunction | PythonUdf>;
  variables: Variables;
  /** The row of metrics of each `Observation` whose DataFrame has run, by its id. */
  observations: Record<string, Relation>;
  widgets: Widget[];
  /** By `frameSeed`, with the reads of files that a write may have to refresh. */
  cachedFrames: Record<number, { reads: ReadRelation[] }>;
  cachedTables: string[];
  /** The newer files of the pinned reads that were refreshed, by the id of the pin. */
  relistedFiles: Record<string, { id: string; paths: string[] }>;
}

export const LAB_USER = "learner@example.com";

export function newSession(compute: Compute = "classic"): Session {
  return {
    compute,
    catalog: "workspace",
    schema: "default",
    settings: {},
    temporaryViews: {},
    temporaryFunctions: {},
    variables: {},
    observations: {},
    widgets: [],
    cachedFrames: {},
    cachedTables: [],
    relistedFiles: {},
  };
}

/** Serverless compute talks to Spark through Spark Connect, and classic compute through the JVM. */
export const hasJvm = ({ compute }: Session): boolean => compute === "classic";

export function isAnsi(session: Session): boolean {
  return session.settings["spark.sql.ansi.enabled"]?.toLowerCase() !== "false";
}

/** Looks up a name that a user chose, which may be `constructor` or `toString`. */
export function lookUp<T>(entries: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}
