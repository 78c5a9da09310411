/** The package ships its blocking browser build without exporting it. scripts/build/bundles.ts aliases it. */
declare module "@duckdb/duckdb-wasm/blocking-browser" {
  export { createDuckDB, VoidLogger, NODE_RUNTIME as BROWSER_RUNTIME } from "@duckdb/duckdb-wasm/blocking";
}
