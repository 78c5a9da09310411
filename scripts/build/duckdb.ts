/**
 * DuckDB's module exports 75,000 symbols for extensions to link against, and its loader registers
 * each one at every start. The lab loads no extension, so it keeps those that the loader names.
 */
import { decodeULEB128, encodeULEB128 } from "@thi.ng/leb128";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CACHE, fingerprint, ROOT, writeWhole } from "./sources";

const DIST = join(ROOT, "node_modules/@duckdb/duckdb-wasm/dist");
const MODULE = join(DIST, "duckdb-eh.wasm");
export const DUCKDB_LOADER = join(DIST, "duckdb-browser-blocking.mjs");

const PREAMBLE_BYTES = 8;
const EXPORT_SECTION = 7;

function withExportsFiltered(wasm: Buffer, isKept: (name: string) => boolean): Buffer {
  let at = PREAMBLE_BYTES;
  const readNumber = (): number => {
    const [value, length] = decodeULEB128(wasm, at);
    at += length;
    return Number(value);
  };
  const readSized = (): Buffer => {
    const size = readNumber();
    return wasm.subarray(at, (at += size));
  };

  while (wasm.readUInt8(at++) !== EXPORT_SECTION) readSized();
  const before = wasm.subarray(0, at);
  readNumber();
  const kept: Buffer[] = [];
  for (let left = readNumber(); left > 0; left--) {
    const start = at;
    const name = readSized().toString();
    // The export's kind, then its index.
    readNumber();
    readNumber();
    if (isKept(name)) kept.push(wasm.subarray(start, at));
  }
  const section = Buffer.concat([encodeULEB128(kept.length), ...kept]);
  return Buffer.concat([before, encodeULEB128(section.length), section, wasm.subarray(at)]);
}

/** The path of the trimmed module, which the site ships and the tests run. */
export function duckdbModuleFile(): string {
  const file = join(CACHE, "duckdb", `${fingerprint([MODULE, DUCKDB_LOADER, fileURLToPath(import.meta.url)])}.wasm`);
  if (existsSync(file)) return file;
  const named = new Set(readFileSync(DUCKDB_LOADER, "utf8").match(/[\w$]+/g));
  // The loader puts the names of the `dynCall_` functions together as it runs.
  const isKept = (name: string): boolean => named.has(name) || name.startsWith("dynCall_");
  writeWhole(file, withExportsFiltered(readFileSync(MODULE), isKept));
  return file;
}
