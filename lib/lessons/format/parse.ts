/** Reads a lesson from a Databricks source notebook. A malformed one throws a `LessonError` with its line. */
import { nearMiss } from "@/lib/common/suggest";
import { withoutMagic } from "@/lib/kernel/magic";
import { cellKind } from "@/lib/notebook/cells";
import { parseSource, withPlainNewlines, type SourceNotebook } from "@/lib/notebook/formats/source";
import { isExercise, type Lesson, type LessonCell, type NamedObject, type Step } from "../lesson";
import { LessonError, readDirectives, rewriteDirectives, type Directive } from "./directives";
import { addToHeader, requireKnownFormat, type Header } from "./header";
import { placeholdersIn, PRACTICE_PLACEHOLDERS } from "./placeholders";
import { addToCell, addToStep, isAboutNextCell } from "./step-directives";

const INTRODUCTION = "Introduction";

interface ReadCell extends Pick<LessonCell, "source" | "title" | "line" | "isCode"> {
  directives: Directive[];
}

export function parseLesson(fileText: string): Lesson {
  requireKnownFormat(withPlainNewlines(fileText));
  const notebook = parseSource(fileText);
  const cells = readCells(notebook);
  const title = headingOf(cells[0], "#");
  if (!title)
    throw new LessonError(cells[0].line, "A lesson begins with a text cell whose first line is # and its title.");

  const header: Header = { compute: "classic", names: [], startingFiles: [] };
  const steps: Step[] = [];
  for (const group of groupIntoSteps(cells)) {
    const step = readStep(group, header);
    if (steps.some(({ id }) => id === step.id)) throw new LessonError(step.line, "Another step has the same title.");
    steps.push(step);
  }
  for (const step of steps) requireKnownNames(step, header.names);
  return { ...header, id: header.id ?? slugOf(title), title, language: notebook.language, steps };
}

function readCells({ cells, firstLines, language }: SourceNotebook): ReadCell[] {
  return cells.map(({ source, title }, index) => {
    const line = firstLines[index];
    if (cellKind(source, language) !== "markdown") return { source, title, line, isCode: true, directives: [] };
    const directives = readDirectives(source, line);
    return { source: rewriteDirectives(source, () => []), title, line, isCode: false, directives };
  });
}

function headingOf({ source, isCode }: ReadCell, marker: "#" | "##"): string | undefined {
  const [firstLine] = withoutMagic(source).trim().split("\n", 1);
  return !isCode && firstLine.startsWith(`${marker} `) ? firstLine.slice(marker.length).trim() : undefined;
}

function groupIntoSteps(cells: ReadCell[]): ReadCell[][] {
  const groups: ReadCell[][] = [[]];
  for (const cell of cells) {
    if (headingOf(cell, "##")) groups.push([]);
    groups[groups.length - 1].push(cell);
  }
  return groups;
}

function readStep(cells: ReadCell[], header: Header): Step {
  const title = headingOf(cells[0], "##") ?? INTRODUCTION;
  const lists = { cells: [], checks: [], predictions: [], hints: [], teacherNotes: [] };
  const step: Step = { id: slugOf(title), title, line: cells[0].line, ...lists };
  const waiting: Directive[] = [];
  for (const { directives, ...text } of cells) {
    for (const directive of directives) {
      if (isAboutNextCell(directive)) waiting.push(directive);
      else if (!addToHeader(header, directive)) addToStep(step, directive);
    }
    if (!text.isCode && withoutMagic(text.source).trim() === "") continue;
    const id = `${step.id}.${step.cells.length}`;
    const cell: LessonCell = { id, ...text, isDefinition: false, isExercise: false, wrongAnswers: [] };
    step.cells.push(cell);
    if (cell.isCode) for (const directive of waiting.splice(0)) addToCell(step, cell, directive);
  }
  const [unused] = waiting;
  if (unused) throw new LessonError(unused.line, `@${unused.name} needs a code cell after it in the same step.`);
  if (isExercise(step) && step.checks.length === 0) {
    throw new LessonError(step.line, "This step has an exercise, so it needs a @check.");
  }
  return step;
}

function requireKnownNames({ checks, predictions, practiceFolder, line }: Step, names: NamedObject[]): void {
  const known = [...names.map(({ name }) => name), ...(practiceFolder ? PRACTICE_PLACEHOLDERS : [])];
  const uses = [
    { text: practiceFolder ?? "", line },
    ...checks.map((check) => ({ text: `${check.expected} ${check.query}`, line: check.line })),
    ...predictions.map((prediction) => ({ text: prediction.query, line: prediction.line })),
  ];
  for (const use of uses) {
    const unknown = placeholdersIn(use.text).find((name) => !known.includes(name));
    if (unknown === undefined) continue;
    const meant = nearMiss(unknown, known);
    const advice = meant ? `Did you mean {{${meant}}}?` : "Declare it with @table, @volume or @practice.";
    throw new LessonError(use.line, `{{${unknown}}} stands for nothing. ${advice}`);
  }
}

function slugOf(title: string): string {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "untitled"
  );
}
