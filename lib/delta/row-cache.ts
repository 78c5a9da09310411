/**
 * DuckDB holds a copy of the data files that queries have read, and only of the columns that they
 * used. Rows are only ever added to a copy, and each knows its file, so that one copy serves every
 * version and a query's SQL stays right while others run.
 */
import type { Context } from "@/lib/session/context";
import type { Database } from "@/lib/sql/runtime/database";
import { columnName } from "@/lib/sql/runtime/physical";
import { INT, field, structOf } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { recordsIn, totalRecords, type AddFile } from "./actions";
import { checkFilesExist, insertFiles } from "./file-reader";
import type { Snapshot } from "./log";
import { physicalSchema } from "./schema";

/** Up to this many values, reading every column now costs less than opening the files again later. */
const SMALL_TABLE_VALUES = 1_000_000;

/** Past this many values in all copies, those that were read longest ago are freed. */
const CACHED_VALUES = 24_000_000;

/** The caches that hold a copy, least recently read first. */
const cachesInUse = new WeakMap<Database, Set<RowCache>>();

export interface CachedRows {
  /** A query in parentheses with `c<number>` for each needed column, then `file` and `row`, which is unique. */
  sql: string;
  /** By the value of `file`. */
  files: readonly AddFile[];
  release(): void;
}

class Copy {
  readonly table: string;
  readonly files: AddFile[] = [];
  readonly paths = new Set<string>();
  values = 0;
  /** The cache itself counts as one, until it moves on to another copy. */
  private users = 1;

  constructor(
    readonly db: Database,
    readonly layout: string,
    readonly columns: number[],
    { schema }: Snapshot,
  ) {
    this.table = db.createTable(structOf([...columns.map((column) => schema.fields[column]), field("file", INT)]));
  }

  use(): void {
    this.users++;
  }

  release(): void {
    if (--this.users === 0) this.db.drop(this.table);
  }
}

export class RowCache {
  private copy?: Copy;
  private isClosed = false;
  private turn: Promise<unknown> = Promise.resolve();

  read(context: Context, snapshot: Snapshot, files: AddFile[], needed: number[]): Promise<CachedRows> {
    const result = this.turn.then(() => this.readInTurn(context, snapshot, files, needed));
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Frees the copy once the queries that use it have run. */
  clear(): void {
    if (!this.copy) return;
    cachesInUse.get(this.copy.db)?.delete(this);
    this.copy.release();
    this.copy = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.clear();
  }

  private async readInTurn(
    context: Context,
    snapshot: Snapshot,
    files: AddFile[],
    needed: number[],
  ): Promise<CachedRows> {
    checkFilesExist(context.files, snapshot, files);
    const copy = this.copyFor(context.db, snapshot, files, needed);
    copy.use();
    try {
      const missing = files.filter(({ path }) => !copy.paths.has(path));
      await insertFiles(context, snapshot, missing, {
        table: copy.table,
        columns: copy.columns,
        firstFile: copy.files.length,
      });
      for (const file of missing) {
        copy.files.push(file);
        copy.paths.add(file.path);
        copy.values += (recordsIn(file) || 0) * (copy.columns.length + 1);
      }
    } catch (error) {
      this.clear();
      copy.release();
      throw error;
    }
    if (this.isClosed) this.clear();
    else this.makeRoom(context.db);
    const items = needed.map((column) => `${columnName(copy.columns.indexOf(column))} AS ${columnName(column)}, `);
    const file = columnName(copy.columns.length);
    return {
      sql: `(SELECT ${items.join("")}${file} AS file, rowid AS row FROM ${copy.table} WHERE ${fileFilter(file, copy, files)})`,
      files: copy.files,
      release: () => copy.release(),
    };
  }

  private makeRoom(db: Database): void {
    const others = [...(cachesInUse.get(db) ?? [])].filter((cache) => cache !== this);
    cachesInUse.set(db, new Set([...others, this]));
    let values = this.copy?.values ?? 0;
    for (const cache of others.toReversed()) {
      values += cache.copy?.values ?? 0;
      if (values > CACHED_VALUES) cache.clear();
    }
  }

  private copyFor(db: Database, snapshot: Snapshot, files: AddFile[], needed: number[]): Copy {
    const layout = `${simpleString(physicalSchema(snapshot.schema))} by ${snapshot.partitionColumns}`;
    const held = this.copy?.layout === layout ? this.copy : undefined;
    if (held && needed.every((column) => held.columns.includes(column)) && !isMostlyStale(held, snapshot, files))
      return held;
    const every = [...snapshot.schema.fields.keys()];
    const isSmall = totalRecords(files) * every.length <= SMALL_TABLE_VALUES;
    const columns = every.filter((column) => isSmall || needed.includes(column) || held?.columns.includes(column));
    this.clear();
    return (this.copy = new Copy(db, layout, columns, snapshot));
  }
}

function isMostlyStale(copy: Copy, { log }: Snapshot, wanted: AddFile[]): boolean {
  const live = new Set([...wanted, ...(log.latest?.files() ?? [])].map(({ path }) => path));
  const stale = copy.files.filter(({ path }) => !live.has(path));
  return stale.length > 0 && 2 * totalRecords(stale) >= totalRecords(copy.files);
}

function fileFilter(column: string, copy: Copy, files: AddFile[]): string {
  const paths = new Set(files.map(({ path }) => path));
  const isWanted = copy.files.map(({ path }) => paths.has(path));
  const [first, last] = [isWanted.indexOf(true), isWanted.lastIndexOf(true)];
  const holes = isWanted.flatMap((wanted, file) => (!wanted && file > first && file < last ? file : []));
  return `${column} BETWEEN ${first} AND ${last}${holes.length > 0 ? ` AND ${column} NOT IN (${holes})` : ""}`;
}
