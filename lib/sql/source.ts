/** The seam between the analyzer and everything that holds rows: tables, files and streams. */
import type { Data } from "apache-arrow";
import type { Note } from "@/lib/common/note";
import type { PythonUdf } from "./plan/expression";
import type { ExternalRelation, Relation } from "./plan/relation";
import type { Database } from "./runtime/database";
import type { Session, SqlFunction } from "./session";
import type { DataType, Field, StructType } from "./types/data-type";
import type { Value } from "./values/value";

export interface Source {
  kind: "source";
  schema: StructType;
  /** Columns that `*` leaves out, such as `_metadata`. They are numbered after the schema's. */
  hidden?: Field[];
  /** The full name that may qualify its columns. */
  qualifier?: string[];
  isStreaming: boolean;
  /** Changes when cached rows that came from here must be computed again. Without it, none are kept. */
  version?(): string;
  /** The files that hold the rows. */
  filePaths?(): string[];
  /**
   * Makes the rows readable. `needed` holds the numbers of the columns that the query uses. Of a
   * hidden struct that is in `fields`, it uses only those fields, and the others may be left out.
   */
  scan(needed: ReadonlySet<number>, fields?: ReadonlyMap<number, ReadonlySet<number>>, use?: RowUse): Promise<Scan>;
  /** For rows that begin as Arrow outside DuckDB: gives them as they are. */
  hold?(needed: ReadonlySet<number>): Promise<HeldRows>;
  /** With `hold`: the columns that have one value for each part of the rows, such as a file. */
  partColumns?: number[];
}

/** What becomes of a scan's rows before anything else is done with them. */
export interface RowUse {
  /** Only so many of the first rows are used. */
  limit?: number;
  isFiltered?: boolean;
}

export interface HeldRows extends Pick<Source, "scan"> {
  /** `columns` has each needed one by its number, apart from `partColumns`. `parts` has the part of each row, ascending. */
  batches: { columns: (Data | undefined)[]; parts: Int32Array }[];
  /** As `scan`, for `partColumns` alone, with one row for each of `parts`. */
  scanParts(parts: number[], ...demand: Parameters<Source["scan"]>): Promise<Scan>;
  release?(): void;
}

export interface Scan {
  /** A DuckDB table name or a query in parentheses, with a column `c<number>` for each needed one. */
  sql: string;
  /** Called once the query has run. */
  release?(): void;
}

export interface View {
  kind: "view";
  query: Relation;
  qualifier: string[];
  /** Where the view's own unqualified names resolve. */
  namespace?: { catalog: string; schema: string };
}

/** All that a query needs from the layers above. */
export interface QueryContext {
  db: Database;
  session: Session;
  /** Set in a stream, where every micro-batch draws new random values. */
  renewsSeeds?: boolean;
  /**
   * Resolves a leaf that is no CTE, temporary view or built-in table function. By then a table's
   * name is in parts, and the arguments of a table function and of TIMESTAMP AS OF are literals
   * (`TABLE(t)` stays a scalar subquery).
   */
  resolve(relation: ExternalRelation, context: this): Promise<Source | View>;
  findFunction(name: string[], context: this): Promise<SqlFunction | undefined>;
  /** Calls a Python UDF on many rows at once. `columns` holds one array for each argument. */
  callUdf(
    udf: PythonUdf,
    call: { types: DataType[]; columns: Value[][]; rowCount: number; returnType: DataType },
  ): Promise<Data>;
  note(note: Note): void;
  /** Throws once Stop has been pressed. Call it between steps of long work. */
  checkStopped(): void;
}
