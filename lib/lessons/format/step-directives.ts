/** The directives that describe a step, or the next code cell in it. */
import type { Check, LessonCell, Prediction, Step } from "../lesson";
import { LessonError, type Directive } from "./directives";

/** These wait for the next code cell. */
export const isAboutNextCell = ({ name }: Directive): boolean =>
  ["definition", "exercise", "solution", "wrong", "predict", "choices", "why"].includes(name);

export function addToStep(step: Step, directive: Directive): void {
  const { name, line } = directive;
  if (name === "check") step.checks.push(readCheck(directive));
  if (name === "if") latest(step.checks, directive, "check").advice.push(readAdvice(directive));
  if (name === "hint") step.hints.push(textOf(directive));
  if (name === "teacher") step.teacherNotes.push(textOf(directive));
  if (name === "practice") {
    if (step.practiceFolder) throw new LessonError(line, "A step can have only one @practice.");
    step.practiceFolder = textOf(directive);
  }
}

export function addToCell(step: Step, cell: LessonCell, directive: Directive): void {
  const { name, argument, line } = directive;
  const prediction = (): Prediction => latest(step.predictions, directive, "predict");
  if (name === "definition") cell.isDefinition = true;
  if (name === "exercise" || name === "solution") cell.isExercise = true;
  if (name === "solution") {
    if (cell.solution) throw new LessonError(line, "The next code cell already has a solution.");
    cell.solution = bodyOf(directive, "the code");
  }
  if (name === "wrong") cell.wrongAnswers.push({ mistake: argument, source: bodyOf(directive, "the code"), line });
  if (name === "predict") {
    if (!argument) throw new LessonError(line, "Write the question after @predict.");
    step.predictions.push({
      question: argument,
      query: bodyOf(directive, "a query"),
      choices: [],
      cellId: cell.id,
      line,
    });
  }
  if (name === "choices") prediction().choices = textOf(directive).split(/\s*\|\s*/);
  if (name === "why") prediction().explanation = textOf(directive);
}

function readCheck(directive: Directive): Check {
  const { argument, line } = directive;
  const [, label, sign, expected] = /^(.+?) (>=|=) (.+)$/.exec(argument) ?? [];
  if (!sign) throw new LessonError(line, "Write a label and the expected value: @check Rows in the table = 5.");
  return {
    label,
    comparison: sign === "=" ? "=" : ">=",
    expected,
    query: bodyOf(directive, "a query"),
    advice: [],
    line,
  };
}

function readAdvice(directive: Directive): Check["advice"][number] {
  const [, found, text] = /^(.+?): (.+)$/.exec(textOf(directive)) ?? [];
  if (!text)
    throw new LessonError(directive.line, "Write a value and the advice for it: @if 10: Each row is there twice.");
  return { found, text };
}

function latest<Item>(items: Item[], { name, line }: Directive, parent: string): Item {
  const item = items.at(-1);
  if (!item) throw new LessonError(line, `@${name} must follow a @${parent} in the same step.`);
  return item;
}

function textOf({ name, argument, body, line }: Directive): string {
  const text = `${argument} ${body.replaceAll("\n", " ")}`.trim();
  if (!text) throw new LessonError(line, `Write something after @${name}.`);
  return text;
}

function bodyOf({ name, body, line }: Directive, what: string): string {
  if (!body) throw new LessonError(line, `Put ${what} on indented lines under @${name}.`);
  return body;
}
