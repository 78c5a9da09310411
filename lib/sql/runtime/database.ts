/** DuckDB, in its blocking build: the only one with scalar functions written in JavaScript. */
import type { DuckDBBindings } from "@duckdb/duckdb-wasm/blocking";
import { Float64, Int32, tableFromIPC, Type, Utf8, type Table } from "apache-arrow";
import { messageOf } from "@/lib/common/errors";
import { usingScratch } from "@/lib/common/threads/scratch";
import type { StructType } from "../types/data-type";
import { streamInScratch } from "./arrow-ipc";
import { translateDuckError } from "./duck-errors";
import { duckColumns } from "./physical";
import type { ScalarFunction } from "./scalar-functions";

const SETTINGS = [
  // Extensions would be fetched from another origin.
  "SET autoinstall_known_extensions = false",
  "SET autoload_known_extensions = false",
  "SET enable_external_access = false",
  "SET max_expression_depth = 10000",
  // A checkpoint compresses every table, even one that is about to be dropped.
  "SET checkpoint_threshold = '1TB'",
];

/** duckdb-wasm declares every `Float64` as FLOAT unless its type id says otherwise. */
const DOUBLE = Object.create(new Float64(), { typeId: { value: Type.Float64 } }) as Float64;
const RETURN_TYPES = { string: new Utf8(), double: DOUBLE, int: new Int32() };

/** Functions belong to DuckDB as a whole, whichever connection defined them. */
const definedFunctions = new WeakMap<DuckDBBindings, Set<string>>();

/** What a JavaScript function threw during the running query. DuckDB keeps only its text. */
let thrown: unknown;

export class Database {
  private readonly connection: number;
  private readonly functions: Set<string>;
  private names = 0;

  constructor(private readonly bindings: DuckDBBindings) {
    this.connection = bindings.connect().useUnsafe((_, connection) => connection);
    this.functions = definedFunctions.get(bindings) ?? new Set();
    definedFunctions.set(bindings, this.functions);
    this.execute(SETTINGS.join("; "));
  }

  query(sql: string): Table {
    return tableFromIPC(this.queryIpc(sql));
  }

  /** The result in Arrow's IPC file format. */
  private queryIpc(sql: string): Uint8Array {
    return this.translating(sql, () => this.bindings.runQuery(this.connection, sql));
  }

  /** The result as it is made, in Arrow's IPC stream format. Any other query ends it. */
  *queryStream(sql: string): Generator<Uint8Array> {
    const { bindings, connection } = this;
    let message = this.translating(sql, () => bindings.startPendingQuery(connection, sql, true));
    while (!message) message = this.translating(sql, () => bindings.pollPendingQuery(connection));
    while (message?.length !== 0) {
      if (message) yield message;
      message = this.translating(sql, () => bindings.fetchQueryResults(connection));
    }
  }

  /** The first value of a query that gives a number. */
  number(sql: string): number {
    return Number(this.query(sql).getChildAt(0)?.get(0));
  }

  /** `from` is a table, or a query in parentheses. */
  count(from: string): number {
    return this.number(`SELECT count(*) FROM ${from}`);
  }

  execute(sql: string): void {
    this.queryIpc(sql);
  }

  /** An identifier that no other table of this database has. */
  freshName(prefix: string): string {
    return `${prefix}_${++this.names}`;
  }

  /** Makes a table with the columns `c0, c1…` and returns its name. */
  createTable(schema: StructType, rows?: Table): string {
    const name = this.freshName("rows");
    this.execute(`CREATE TABLE ${name} (${duckColumns(schema)})`);
    try {
      if (rows) this.insert(name, schema, rows);
    } catch (error) {
      this.drop(name);
      throw error;
    }
    return name;
  }

  /** Appends `rows`, whose columns bind by position. */
  insert(name: string, schema: StructType, rows: Table): void {
    if (rows.numRows === 0) return;
    if (schema.fields.length === 0) this.execute(`INSERT INTO ${name} SELECT NULL FROM range(${rows.numRows})`);
    else usingScratch(streamInScratch(rows), (stream) => this.insertIpc(name, stream));
  }

  /** Appends rows that are already an Arrow IPC stream. */
  insertIpc(name: string, stream: Uint8Array): void {
    this.translating(`insert into ${name}`, () =>
      this.bindings.insertArrowFromIPCStream(this.connection, stream, { name, create: false }),
    );
  }

  drop(name: string): void {
    this.execute(`DROP TABLE IF EXISTS ${name}`);
  }

  /** Defining a name again does nothing, so a function can be defined where it is first needed. */
  defineFunction(name: string, returns: keyof typeof RETURN_TYPES, body: ScalarFunction): void {
    if (this.functions.has(name)) return;
    this.bindings.createScalarFunction(this.connection, name, RETURN_TYPES[returns], (args) => {
      try {
        return body(args);
      } catch (error) {
        thrown = error;
        throw error;
      }
    });
    this.functions.add(name);
  }

  private translating<T>(sql: string, call: () => T): T {
    thrown = undefined;
    try {
      return call();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      throw thrown ?? translateDuckError(messageOf(error), sql);
    }
  }
}
