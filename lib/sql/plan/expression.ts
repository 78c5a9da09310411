/** Expressions as written, before names and types are known. All of a plan is JSON. */
import type { Position } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import type { DataType } from "../types/data-type";
import type { WireValue } from "../values/value";
import type { Relation } from "./relation";

/** A type, or DDL text for one. */
export type TypeSpec = DataType | string;

export interface SortOrder {
  kind: "sortOrder";
  child: Expression;
  descending: boolean;
  /** Defaults to first when ascending and last when descending. */
  nulls?: "first" | "last";
}

export type FrameBound =
  | { kind: "unboundedPreceding" | "currentRow" | "unboundedFollowing" }
  | { kind: "preceding" | "following"; offset: Expression };

export interface WindowSpec {
  /** A window of the WINDOW clause that this one is. */
  name?: string;
  partitionBy: Expression[];
  orderBy: Expression[];
  frame?: { unit: "rows" | "range"; start: FrameBound; end: FrameBound };
}

/**
 * A function or an operator, by its name in the registry. Operators are named
 * `+ - * / % div unary- negative positive = != <=> < <= > >= and or not & | ^ ~ << >> >>>`,
 * `isnull isnotnull in between like ilike rlike`; `||` is `concat`, and `x NOT IN` is `not(in(x, …))`.
 */
export interface Call {
  kind: "call";
  name: string;
  args: Expression[];
  namedArgs?: Record<string, Expression>;
  distinct?: boolean;
  filter?: Expression;
  ignoreNulls?: boolean;
  withinGroup?: Expression[];
  /** Names the column after a function of one value, as Spark names `LIKE ANY (…)`. */
  shownAs?: { name: string; value: Expression };
  /** A struct written as `(a, b)`. */
  isRow?: boolean;
  /** For a random function: every use of one Python Column draws the same values. */
  seed?: number;
}

export type JsonPathStep =
  { kind: "field"; name: string; caseSensitive: boolean } | { kind: "index"; index: number } | { kind: "every" };

export type Expression = (
  | { kind: "literal"; type: DataType; value: WireValue }
  /** `origin` is the `id` of the DataFrame that the column was taken from, as in `df["x"]`. */
  | { kind: "column"; parts: string[]; origin?: number }
  /** A name as given to `col()`: it may hold dots, backquotes or a final `*`. */
  | { kind: "columnText"; text: string; origin?: number }
  /** `colRegex`, with a Java pattern. */
  | { kind: "columnPattern"; pattern: string; qualifier?: string }
  | { kind: "star"; qualifier?: string[]; except?: string[][]; origin?: number }
  | { kind: "sqlExpression"; text: string }
  | Call
  | { kind: "cast"; child: Expression; type: TypeSpec; isTry: boolean }
  /** Several names label the columns of a generator. */
  | { kind: "alias"; child: Expression; names: string[]; metadata?: Record<string, Json> }
  | { kind: "case"; operand?: Expression; branches: { when: Expression; then: Expression }[]; otherwise?: Expression }
  /** `child[key]` and `child.key`, on a struct, an array or a map. */
  | { kind: "extract"; child: Expression; key: Expression }
  | { kind: "jsonPath"; child: Expression; steps: JsonPathStep[] }
  /** `withField`, or `dropFields` when there is no value. */
  | { kind: "updateField"; child: Expression; path: string; value?: Expression }
  | { kind: "window"; child: Expression; spec: WindowSpec }
  | { kind: "lambda"; parameters: string[]; body: Expression }
  | { kind: "scalarSubquery" | "exists"; query: Relation }
  | { kind: "inSubquery"; values: Expression[]; query: Relation }
  | { kind: "pythonUdf"; udf: PythonUdf; args: Expression[] }
  | SortOrder
) & { position?: Position };

export interface PythonUdf {
  /** The handle by which the Python worker finds the function. */
  callback: number;
  name: string;
  returnType: TypeSpec;
  /** The names of the last arguments, which were passed by keyword. */
  keywords?: string[];
}
