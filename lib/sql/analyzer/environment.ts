import type { WindowSpec } from "../plan/expression";
import type { Relation } from "../plan/relation";
import type { Variables } from "../session";
import type { QueryContext } from "../source";
import type { DataType, Field } from "../types/data-type";
import type { Row, Value } from "../values/value";
import { fieldOf, type Analyzed, type Attribute, type Scope } from "./scope";
import type { ColumnId, Typed } from "./typed";
import type { Output } from "./typed-plan";

/** Runs parts of a query whose values decide its shape, such as a LIMIT or the columns of a pivot. */
export interface Evaluator {
  constant(expression: Typed): Value;
  rows(output: Output, types: DataType[]): Promise<Row[]>;
}

/** What the analysis of one query carries down its tree. */
export interface Environment {
  context: QueryContext;
  evaluate: Evaluator;
  ansi: boolean;
  /** Microseconds since 1970. */
  now: bigint;
  newId(): ColumnId;
  /** Absent where random values need not repeat from one run to the next. */
  nextSeed?: () => number;
  /** By lower-case name. Each call is one more use of the table. */
  commonTables: ReadonlyMap<string, () => Analyzed>;
  /** The query around this subquery. */
  outer?: OuterQuery;
  /** The views and functions being expanded, outermost first. */
  expanding: string[];
  variables: Variables;
  /** The definition of each view and the value of each variable read so far, on which cached rows depend. */
  views: Relation[];
  depth: number;
  /** Each place where a DataFrame occurs in the query, by its id. */
  frames: Map<number, { scope: Scope; depth: number }[]>;
  /** A relation of this query that was analyzed before. */
  known?: { relation: Relation; analyzed: Analyzed };
  /** What the analysis has met so far. */
  tally: {
    /** A part of the query compares the counts before and after it, to tell whether it holds such a call. */
    volatileCalls: number;
    /** The step after which Spark would hold the rows in several partitions. */
    splitBy?: "repartition" | "a union" | "a range of several partitions";
  };
}

export interface OuterQuery {
  site: Site;
  /** The outer columns that the subquery reads. */
  used: Typed[];
}

/** Where an expression stands. */
export interface Site {
  env: Environment;
  /** Searched in order. */
  scopes: Scope[];
  /** Replaces `scopes` inside an aggregate function. */
  aggregateScopes?: Scope[];
  /** The parameters of the lambdas around it, innermost first. */
  lambdas?: Scope[];
  windows?: Record<string, WindowSpec>;
  /** Set where the names are a SQL function's parameters, which subqueries at any depth can read. */
  isFunctionBody?: boolean;
  /** The two sides, in a join's condition. */
  join?: { left: Scope; right: Scope };
}

export const siteOf = (env: Environment, ...scopes: Scope[]): Site => ({ env, scopes });

export function newColumns(fields: Field[], env: Environment, qualifier?: string[]): Attribute[] {
  return fields.map((field) => ({ ...fieldOf(field), id: env.newId(), qualifier }));
}
