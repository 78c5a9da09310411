/** Queries as written, by the SQL parser or by DataFrame calls in Python. */
import type { Position } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import type { Variables } from "../session";
import type { StructType } from "../types/data-type";
import type { WireValue } from "../values/value";
import type { Expression, TypeSpec, WindowSpec } from "./expression";

/** The parts of a name, or its text as given to `spark.table` (dots and backquotes unparsed). */
export type Name = string[] | string;

/** Options as the user spelled them. Their keys are not case-sensitive. */
export type Options = Record<string, string>;

export type TimeTravel = { version: number } | { timestamp: Expression };

/** A table, a view, a CTE, or files as ``json.`path` ``. */
export interface TableRelation {
  kind: "table";
  name: Name;
  isStreaming?: boolean;
  asOf?: TimeTravel;
  options?: Options;
}

/** `spark.read…load()` and `spark.readStream…load()`. */
export interface ReadRelation {
  kind: "read";
  format: string;
  paths: string[];
  options: Options;
  schema?: TypeSpec;
  isStreaming: boolean;
  /** What `load()` found (the schema, above all), which the DataFrame keeps for life. */
  pinned?: Json;
}

/** `range(…)`, `explode(…)`, `read_files(…)`. A `TABLE(t)` argument is a scalar subquery over `t`. */
export interface TableFunctionRelation {
  kind: "tableFunction";
  name: string;
  args: Expression[];
  namedArgs: Record<string, Expression>;
  isStreaming?: boolean;
  pinned?: Json;
}

/** The leaves that the analyzer cannot resolve by itself. */
export type ExternalRelation = TableRelation | ReadRelation | TableFunctionRelation;

/** Rows already in a DuckDB table, such as one micro-batch. */
export interface StagedRelation {
  kind: "staged";
  table: string;
  schema: StructType;
}

export type JoinType = "inner" | "left" | "right" | "full" | "cross" | "semi" | "anti";

export type Grouping =
  | { kind: "plain" | "rollup" | "cube"; keys: Expression[] }
  | { kind: "sets"; keys: Expression[]; sets: Expression[][] }
  | { kind: "all" };

export interface Hint {
  name: string;
  parameters: Expression[];
}

/** One SQL query block. Its clauses resolve together, as aliases and aggregates cross them. */
export interface SelectRelation {
  kind: "select";
  from?: Relation;
  where?: Expression;
  hints?: Hint[];
  items: Expression[];
  distinct?: boolean;
  groupBy?: Grouping;
  having?: Expression;
  qualify?: Expression;
  windows?: Record<string, WindowSpec>;
  /** The pipe operator that this block stands for, which may not aggregate. */
  pipeOperator?: string;
}

export interface CommonTable {
  name: string;
  columns?: string[];
  /** MAX RECURSION LEVEL. */
  maxLevels?: number;
  query: Relation;
}

export interface ColumnOrigin {
  qualifier?: string[];
  lineage?: string;
}

/** A long, as a `WireValue`. */
type Seed = number | string;

export interface Pivot {
  column: Expression;
  /** Without them, the values are discovered. */
  values?: Expression[];
}

type Input = { input: Relation };
type Unary<Kind extends string, Fields = unknown> = { kind: Kind } & Input & Fields;

export type Relation = (
  | ExternalRelation
  | StagedRelation
  | SelectRelation
  | { kind: "local"; schema: TypeSpec; rows: WireValue[][] }
  | { kind: "values"; rows: Expression[][] }
  | { kind: "with"; tables: CommonTable[]; isRecursive?: boolean; body: Relation }
  | {
      kind: "join";
      left: Relation;
      right: Relation;
      type: JoinType;
      on?: Expression;
      using?: string[];
      isNatural?: boolean;
      isLateral?: boolean;
    }
  | {
      kind: "setOperation";
      operator: "union" | "intersect" | "except";
      left: Relation;
      right: Relation;
      all: boolean;
      byName?: boolean;
      allowMissingColumns?: boolean;
    }
  | Unary<"alias", { name: string; columns?: string[]; schemaName?: string }>
  | Unary<"project", { items: Expression[] }>
  /** `|> WHERE` sees only the columns that are left. */
  | Unary<"filter", { condition: Expression; isPipe?: boolean }>
  /** `groupBy(…).agg(…)`: the keys come first in the result. `isPipe` is `|> AGGREGATE`, whose ordinals count the input's columns. */
  | Unary<"aggregate", { grouping: Grouping; items: Expression[]; pivot?: Pivot; isPipe?: boolean }>
  /** `groupBy(…).sum("a")`: no columns means every numeric one. */
  | Unary<"numericAggregate", { grouping: Grouping; name: string; columns: string[]; pivot?: Pivot }>
  /** `groupBy(…).agg({"a": "sum"})`. */
  | Unary<"dictAggregate", { grouping: Grouping; entries: [column: string, name: string][]; pivot?: Pivot }>
  /** Integer literals in `order` are ordinals. */
  | Unary<"sort", { order: Expression[] | { all: true; descending: boolean; nulls?: "first" | "last" } }>
  | Unary<"limit" | "offset" | "tail", { count: Expression }>
  | Unary<"distinct", { subset?: string[] }>
  | Unary<
      "withColumns",
      { columns: { name: string; value: Expression; metadata?: Record<string, Json> }[]; isPipe?: boolean }
    >
  | Unary<"renameColumns", { renames: [from: string, to: string][] }>
  | Unary<"drop", { columns: (string | Expression)[] }>
  | Unary<"toDF", { names: string[] }>
  | Unary<"toSchema", { schema: TypeSpec }>
  | Unary<"lateralView", { generator: Expression; isOuter: boolean; name: string; columns: string[] }>
  | Unary<"pivot", { aggregates: Expression[]; columns: Expression[]; values: Expression[] }>
  | Unary<
      "unpivot",
      {
        /** Absent in SQL, where the ids are the columns that are not unpivoted. */
        ids?: Expression[];
        values?: { columns: Expression[]; label?: string }[];
        nameColumn: string;
        valueColumns: string[];
        includeNulls: boolean;
      }
    >
  | Unary<
      "sample",
      {
        lower: number;
        upper: number;
        withReplacement: boolean;
        seed?: Seed;
        /** `randomSplit` sorts the rows before it draws. */
        isSplit?: boolean;
      }
    >
  | Unary<"sampleBy", { column: Expression; fractions: [key: Expression, fraction: number][]; seed?: Seed }>
  /** `observation` names the place in the session for the metrics. Without it nobody can read them. */
  | Unary<"observe", { name: string; metrics: Expression[]; observation?: string }>
  /** Rows saved from a DataFrame, whose columns still answer to its alias and to `df["x"]`. */
  | Unary<"checkpoint", { origins: ColumnOrigin[] }>
  | Unary<"dropNulls", { subset?: string[]; how: "any" | "all"; threshold?: number }>
  /** One value for every column of its type (or of `subset`), or a value for each named column. */
  | Unary<"fillNulls", { value?: Expression; subset?: string[]; byColumn?: [name: string, value: Expression][] }>
  | Unary<"replace", { replacements: [from: Expression, to: Expression][]; subset?: string[] }>
  | Unary<"summary", { statistics: string[] }>
  | Unary<"describe", { columns: string[] }>
  | Unary<"crosstab", { row: string; column: string }>
  | Unary<"transpose", { index?: Expression }>
  | Unary<"repartition", { count?: number; keys: Expression[]; isCoalesce?: boolean }>
  | Unary<"hint", Hint>
  /** `expressions` are checked, and the rows pass through. */
  | Unary<"passThrough", { expressions: Expression[] }>
) & {
  /** Identifies a DataFrame, so that `left["id"]` and `right["id"]` differ after a join. */
  id?: number;
  /** A DataFrame's own random number. It seeds `rand()` and its like in this step, and names its cached rows. */
  frameSeed?: number;
  /** The SQL variables as they were when classic compute built this DataFrame. */
  variables?: Variables;
  position?: Position;
};
