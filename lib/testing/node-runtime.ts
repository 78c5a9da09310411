/** DuckDB and parquet-wasm under Node, where the engine runs unchanged for tests and scripts. */
import type * as DuckDB from "@duckdb/duckdb-wasm/blocking";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { startParquet } from "@/lib/formats/parquet/library";
import { Database } from "@/lib/sql/runtime/database";
import { withScalarFunctions } from "@/lib/sql/runtime/scalar-functions";
import { duckdbModuleFile } from "@/scripts/build/duckdb";

const require = createRequire(import.meta.url);

let started: Promise<DuckDB.DuckDBBindings> | undefined;
let databases = 0;

async function start(): Promise<DuckDB.DuckDBBindings> {
  const duckdb: typeof DuckDB = require("@duckdb/duckdb-wasm/blocking");
  const bundle = { mainModule: duckdbModuleFile(), mainWorker: "" };
  const bindings = await duckdb.createDuckDB(
    { mvp: bundle, eh: bundle },
    new duckdb.VoidLogger(),
    withScalarFunctions(duckdb.NODE_RUNTIME),
  );
  await bindings.instantiate(() => undefined);
  await startParquet(await WebAssembly.compile(readFileSync(require.resolve("parquet-wasm/esm/parquet_wasm_bg.wasm"))));
  return bindings;
}

/** A `Database` with tables of its own. All of them share one DuckDB, which is slow to start. */
export async function nodeDatabase(): Promise<Database> {
  const db = new Database(await (started ??= start()));
  const schema = `engine_${++databases}`;
  db.execute(`CREATE SCHEMA ${schema}; USE ${schema}`);
  return db;
}
