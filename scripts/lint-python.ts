/** Runs Ruff from its WebAssembly build, so that `npm test` needs no Python. */
import { PositionEncoding, Workspace, type Diagnostic } from "@astral-sh/ruff-wasm-nodejs";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { filesIn, ROOT, urlPath } from "./build/sources";

const ruff = new Workspace(parse(readFileSync(join(ROOT, "config/ruff.toml"), "utf8")), PositionEncoding.Utf16);

// Notebooks are left out: Databricks gives them names, such as `spark`, that they never import.
const sources = ["lib", "scripts", "e2e"]
  .flatMap((folder) => filesIn(join(ROOT, folder)))
  .filter((file) => file.endsWith(".py"))
  .map((file) => ({ file, text: readFileSync(file, "utf8") }))
  .filter(({ text }) => !text.startsWith("# Databricks notebook source"));

const findings = sources.flatMap(({ file, text }) =>
  (ruff.check(text) as Diagnostic[]).map(
    ({ start_location: { row }, code, message }) => `${urlPath(ROOT, file)}:${row}: ${code} ${message}`,
  ),
);

console.log([...findings, `Ruff: ${findings.length} findings in ${sources.length} files`].join("\n"));
process.exitCode = findings.length > 0 ? 1 : 0;
