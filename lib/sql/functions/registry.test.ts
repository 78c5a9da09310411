import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { functionsReference } from "@/scripts/docs/functions";
import { MISSING_FUNCTIONS } from "./missing";
import { allFunctions, namesOf, requireFunction } from "./registry";

const CASES = new URL("../../conformance/cases/", import.meta.url);
const NAMES = allFunctions().flatMap(namesOf);

/** Open-source Spark lacks these. It lacks `getdate` too, but one case records its refusal of that. */
const IN_NO_CASE = ["iff", "charindex"];

test("every function is called in a case recorded from Spark", () => {
  const lines = readdirSync(CASES).flatMap((file) => readFileSync(new URL(file, CASES), "utf8").trim().split("\n"));
  const code = lines.map((line) => JSON.parse(line).code.toLowerCase()).join("\n");
  const called = new Set(Array.from(code.matchAll(/(\w+)\(/g), ([, name]) => name));
  const isUsed = (name, family) =>
    called.has(name) || (family === "operator" && code.includes(` ${name.replace("unary", "")}`));
  const unused = allFunctions().flatMap((each) => namesOf(each).filter((name) => !isUsed(name, each.family)));
  expect(unused).toEqual(IN_NO_CASE);
});

test("a name belongs to one function, or to the list of missing ones", () => {
  const all = [...NAMES, ...MISSING_FUNCTIONS];
  expect(all.filter((name, i) => all.indexOf(name) !== i)).toEqual([]);
});

test("a function that Spark has is refused by name, and an unknown one is unresolved", () => {
  expect(() => requireFunction("XPath_int")).toThrow(/NOT_SUPPORTED_IN_LAB.*`XPath_int`/);
  expect(() => requireFunction("to_timestmap")).toThrow(/UNRESOLVED_ROUTINE.*Did you mean `to_timestamp`/);
  expect(() => requireFunction("constructor")).toThrow("UNRESOLVED_ROUTINE");
});

test("the reference page has a row for every function", () => {
  const rows = functionsReference()
    .split("\n")
    .filter((line) => line.startsWith("| `"));
  expect(rows).toHaveLength(allFunctions().length);
  expect(rows).toContain("| `lpad(col, len, [pad])` | Pads on the left, or cuts, to a length. |");
});
