/** A lesson as the app uses it. docs/lesson-format.md describes the file that it is read from. */
import type { Language } from "@/lib/kernel/kernel";
import type { Compute } from "@/lib/sql/session";

export const LESSON_FORMAT = 1;

export interface Lesson {
  id: string;
  title: string;
  language: Language;
  compute: Compute;
  /** What `{{name}}` stands for in checks and predictions. */
  names: NamedObject[];
  startingFiles: StartingFile[];
  /** The first is the introduction: whatever comes before the first `##` heading. */
  steps: Step[];
}

export interface NamedObject {
  name: string;
  kind: "table" | "volume";
  /** Catalog, schema and name, in which `*` matches any text. */
  pattern: [string, string, string];
}

export interface StartingFile {
  path: string;
  text: string;
}

export interface Step {
  /** Made from the title. */
  id: string;
  title: string;
  line: number;
  cells: LessonCell[];
  checks: Check[];
  predictions: Prediction[];
  hints: string[];
  teacherNotes: string[];
  /** Where the step's generated order file lands, when it has one. */
  practiceFolder?: string;
}

export interface LessonCell {
  id: string;
  /** The text that a learner sees, without directives. */
  source: string;
  title?: string;
  line: number;
  isCode: boolean;
  /** Only defines things, so it can be rerun after a reload. */
  isDefinition: boolean;
  /** The learner writes it: `source` is the starter. */
  isExercise: boolean;
  solution?: string;
  wrongAnswers: WrongAnswer[];
}

export interface WrongAnswer {
  mistake: string;
  source: string;
  line: number;
}

export interface Check {
  label: string;
  comparison: "=" | ">=";
  expected: string;
  /** SQL, or `FILES path`. */
  query: string;
  /** What to tell a learner whose workspace gives `found`. */
  advice: { found: string; text: string }[];
  line: number;
}

export interface Prediction {
  question: string;
  /** Gives the real value. */
  query: string;
  choices: string[];
  explanation?: string;
  /** The code cell that it is asked before. */
  cellId: string;
  line: number;
}

export const cellsOf = (lesson: Lesson): LessonCell[] => lesson.steps.flatMap((step) => step.cells);
export const hasCode = (step: Step): boolean => step.cells.some((cell) => cell.isCode);
export const isExercise = (step: Step): boolean => step.cells.some((cell) => cell.isExercise);
