/**
 * What one entry of the function registry says. The analyzer, `pyspark.sql.functions`,
 * editor completion and the reference page all read these entries.
 */
import type { Session } from "../session";
import type { DataType, Field } from "../types/data-type";
import type { Value } from "../values/value";

export type FunctionFamily =
  | "operator"
  | "string"
  | "date"
  | "math"
  | "conditional"
  | "collection"
  | "higher-order"
  | "json"
  | "hash"
  | "aggregate"
  | "window"
  | "generator"
  | "misc";

export interface FunctionDefinition {
  /** Lower case, as in SQL. */
  name: string;
  aliases?: string[];
  /** The aggregate, window and generator families also decide where a call may stand. */
  family: FunctionFamily;
  /**
   * The parameters in SQL's order under PySpark's keyword names, which also fix the arity:
   * `col, 'pattern, 'limit?` or `'sep, ...cols`. `?` marks optional and `...` any number.
   * Python reads a str as a column name, except after `'`, where it is a literal. `=>` marks a lambda.
   */
  signature: string;
  help: string;
  /** Set when `pyspark.sql.functions` has no function of this name. */
  sqlOnly?: boolean;
  /** Set when two calls with equal arguments may differ, as for `rand`. */
  isVolatile?: boolean;
  /** The parameters of the lambda at `index`, given the types of the arguments before it. */
  lambdaParameters?(index: number, earlier: Argument[], count: number): Omit<Field, "name">[];
  /** Checks the arguments, throwing Spark's error for wrong ones. */
  resolve(call: CallSite): Resolution;
}

/** An analyzed argument. For a lambda, this is its body. */
export interface Argument {
  type: DataType;
  nullable: boolean;
  /** How Spark prints it in a column name. */
  label: string;
  /** The name of the column, field or alias, when it is one: `struct(a, b AS c)` uses it. */
  name?: string;
  isLiteral: boolean;
  /** For a call of `array`, whether each element may be null. */
  nullableElements?: boolean[];
  /** Its value when it depends on no row, else undefined. */
  constant(): Value | undefined;
}

export interface OrderingKey {
  value: Argument;
  descending: boolean;
  nullsFirst: boolean;
}

export interface CallSite {
  /** The name as called, which may be an alias. */
  name: string;
  args: Argument[];
  distinct: boolean;
  ignoreNulls?: boolean;
  withinGroup?: OrderingKey[];
  session: Session;
  ansi: boolean;
  /** Microseconds since 1970: one instant for the whole query. */
  now: bigint;
  /** For a random function without a seed of its own, where a DataFrame must repeat its values. */
  seed?: number;
}

export interface Resolution {
  /** For a generator, a struct of the columns that it yields. */
  type: DataType;
  nullable: boolean;
  /** The types that the analyzer casts the arguments to before `sql` sees them. */
  inputs?: (DataType | undefined)[];
  /** The column's name, when it is not `name(arg, …)`. */
  label?: string;
  /**
   * Set when no value makes the call fail, short of an overflow or one of the lab's limits. Any other
   * call is kept from the rows that Spark would not compute it for, which costs some speed.
   */
  takesAnyValue?: boolean;
  /** The arguments whose null makes the result null, in the order in which Spark looks. It then reads no others. */
  stopsAtNull?: number[];
  /** Set for an aggregate whose last digits or ties can follow Spark's over a window when `Emitter.isSmall`. */
  followsRowOrder?: boolean;
  /** DuckDB SQL of exactly `type`. For a generator: a list of structs, one for each row. */
  sql(args: string[], emit: Emitter): string;
}

/** What only the compiler can write, because it depends on where the call stands. */
export interface Emitter {
  /** One DuckDB aggregate or window call, with this call's DISTINCT, FILTER and OVER added. */
  aggregate(
    name: string,
    args: string[],
    options?: { filter?: string; orderBy?: string; ignoreNulls?: boolean },
  ): string;
  /** The body of the lambda at `index`, with SQL in place of its parameters. */
  lambda(index: number, parameters: string[]): string;
  /** Set when the call has an OVER clause, so that each row gets a result of its own. */
  isWindowed?: boolean;
  /** Set when a window has so few rows that each may get its whole frame as a list, in Spark's order. */
  isSmall?: boolean;
  /** Numbers the runs of rows that Spark aggregates apart and then merges, as it does beside a DISTINCT aggregate. */
  part?: string;
  /** The WITHIN GROUP keys. */
  withinGroup: string[];
  /** An identifier that nothing else in the query uses, for a DuckDB lambda's parameter. */
  freshName(): string;
}
