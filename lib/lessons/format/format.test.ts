import fc from "fast-check";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LessonError } from "./directives";
import { parseLesson } from "./parse";
import { printLesson } from "./print";

const FIXTURE = readFileSync("lib/lessons/fixtures/format-1.py", "utf8");
const lineOf = (text: string, source = FIXTURE) => source.split("\n").findIndex((line) => line.includes(text)) + 1;

describe("a stored lesson in format 1", () => {
  test("opens whole", () => {
    expect(parseLesson(FIXTURE)).toMatchObject({
      id: "count-orders",
      title: "Count the orders",
      language: "python",
      compute: "serverless",
      names: [
        { name: "orders", kind: "table", pattern: ["workspace", "*", "orders"] },
        { name: "inbox", kind: "volume", pattern: ["workspace", "default", "inbox"] },
      ],
      startingFiles: [
        {
          path: "/Volumes/workspace/default/inbox/orders/a.csv",
          text: "order_id,store,quantity,unit_price\n1,NORTH,2,1.50\n2,SOUTH,lots,4.00\n",
        },
      ],
      steps: [
        {
          id: "introduction",
          teacherNotes: ["Allow ten minutes."],
          cells: [{ source: "%md\n# Count the orders\n\nOne file is waiting for you." }],
        },
        {
          id: "load-the-file",
          cells: [
            { isCode: false },
            { isDefinition: true, title: "The load" },
            { id: "load-the-file.2", source: "load()" },
          ],
          predictions: [
            { cellId: "load-the-file.2", choices: ["0", "1", "2"], explanation: "`lots` is not an integer." },
          ],
          checks: [
            { label: "Files", comparison: ">=", expected: "1", query: "FILES {{inbox}}/orders" },
            { label: "Rows", comparison: "=", expected: "2", line: lineOf("@check Rows") },
          ],
        },
        {
          id: "load-your-own-file",
          practiceFolder: "{{inbox}}/orders",
          checks: [{ advice: [{ found: "null", text: "The file has not been loaded." }] }],
          hints: ["Land the file first.", "The step before defined a function."],
          cells: [
            {},
            {
              source: "# Load the file.",
              isExercise: true,
              solution: "for attempt in range(2):\n\n    load()",
              wrongAnswers: [{ source: "load" }],
            },
          ],
        },
      ],
    });
  });

  test("opens the same with a BOM and CRLF", () => {
    expect(parseLesson(`\uFEFF${FIXTURE.replaceAll("\n", "\r\n")}`)).toEqual(parseLesson(FIXTURE));
  });

  test("prints again unchanged", () => {
    expect(printLesson(FIXTURE, { withSolutions: true })).toBe(FIXTURE);
  });

  test("prints for students with exercises, hints and checks, and nothing of the teacher's", () => {
    const copy = printLesson(FIXTURE, { withSolutions: false });
    expect(copy).not.toMatch(/range\(2\)|without calling|ten minutes/);
    const step = parseLesson(copy).steps[2];
    expect(step.cells[1]).toMatchObject({ id: "load-your-own-file.1", isExercise: true, wrongAnswers: [] });
    expect([step.cells[1].solution, step.hints.length, step.checks.length]).toEqual([undefined, 2, 1]);
  });
});

test("a SQL notebook can be a lesson, and an ordinary comment is left alone", () => {
  const text = ["%md", "# Ünï", "<!-- to do -->", "<!-- @lesson 1 -->"].map((line) => `-- MAGIC ${line}`).join("\n");
  const lesson = parseLesson(`-- Databricks notebook source\n${text}\n`);
  expect(lesson).toMatchObject({ id: "ünï", language: "sql", compute: "classic" });
  expect(lesson.steps[0].cells[0].source).toBe("%md\n# Ünï\n<!-- to do -->");
});

test.each([
  ["@lesson 1", "@lesson 2", "needs a newer Bronze Lab"],
  ["@lesson 1", "@lesson", "Give the format's version"],
  ["@hint Land", "@hnit Land", "There is no directive @hnit."],
  ["@hint Land", "@hints Land", "Did you mean @hint?"],
  ["@hint Land", "hint Land", "Start this line with a directive, or indent it."],
  ["@compute serverless", "@compute cloud", "@compute classic"],
  ["@id count-orders", "@id ../x", "letters, digits and hyphens"],
  ["@table orders workspace.*.orders", "@table orders orders", "three-part pattern"],
  ["@volume inbox", "@volume orders", "already taken"],
  ["@file /Volumes", "@file Volumes", "whole path"],
  ["@check Rows = 2", "@check Rows", "the expected value"],
  ["= {{practice.revenue}}", "= {{practice.revenu}}", "Did you mean {{practice.revenue}}?"],
  ["@if null: The", "@if null The", "a value and the advice"],
  ["@teacher Allow", "@if 1: Allow", "@if must follow a @check"],
  ["@teacher Allow ten minutes.", "@definition", "needs a code cell after it"],
  ["@teacher Allow ten minutes.", "@check Rows = 9", "Put a query on indented lines"],
  ["<!-- @definition -->", "<!-- @definition", "not closed"],
])("writing %s as %s names the line", (right, wrong, message) => {
  const parse = () => parseLesson(FIXTURE.replace(right, wrong));
  expect(parse).toThrow(`Line ${lineOf(right)}: `);
  expect(parse).toThrow(message);
});

test.each([
  ["@lesson 1", "@teacher Hello", "Line 1: This is not a lesson"],
  ["# Count the orders", "Count the orders", "Line 2: A lesson begins with"],
  ["## Load your own file", "## Load the file", "Another step has the same title"],
  ["@check Revenue from your file =", "@hint", "@if must follow"],
])("writing %s as %s is refused", (right, wrong, message) => {
  expect(() => parseLesson(FIXTURE.replace(right, wrong))).toThrow(message);
});

test("a lesson with any stretch cut out opens or names a line", () => {
  const position = fc.nat(FIXTURE.length);
  const property = fc.property(position, fc.nat(200), (start, length) => {
    try {
      parseLesson(FIXTURE.slice(0, start) + FIXTURE.slice(start + length));
    } catch (error) {
      expect(error).toBeInstanceOf(LessonError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
