/** The notebook in which a learner works through a lesson, and how its cells belong to steps. */
import { cellKind } from "@/lib/notebook/cells";
import { newNotebook, type Cell, type Notebook } from "@/lib/notebook/notebook";
import { cellsOf, type Lesson, type LessonCell, type Step } from "./lesson";

/** `key` names the lesson in this browser. Its notebook and its workspace have the same id. */
export const lessonWorkspaceId = (key: string): string => `lesson-${key}`;

function starterCell({ id, source, title }: LessonCell): Cell {
  return { id, source, ...(title ? { title } : {}), outputs: [] };
}

export function lessonNotebook(key: string, lesson: Lesson): Notebook {
  const id = lessonWorkspaceId(key);
  const { title: name, language, compute } = lesson;
  return newNotebook({ id, workspaceId: id, name, language, compute, cells: cellsOf(lesson).map(starterCell) });
}

/** The notebook's cells in `step`. A cell that the learner added belongs to the same step as the one above it. */
export function cellsInStep(lesson: Lesson, cells: Cell[], step: Step): Cell[] {
  const owners = ownersOf(lesson);
  let owner = lesson.steps[0];
  return cells.filter(({ id }) => (owner = owners.get(id) ?? owner) === step);
}

export function stepOfCell(lesson: Lesson, cells: Cell[], cellId: string | undefined): Step {
  const owners = ownersOf(lesson);
  const above = cells.slice(0, cells.findIndex(({ id }) => id === cellId) + 1);
  return owners.get(above.findLast(({ id }) => owners.has(id))?.id ?? "") ?? lesson.steps[0];
}

/** Whether a cell that the lesson supplies was changed or deleted. Writing an exercise or adding a cell is no edit. */
export function isEdited(given: LessonCell[], cells: Cell[]): boolean {
  const sources = new Map(cells.map(({ id, source }) => [id, source]));
  return given.some(({ id, source, isExercise }) => (isExercise ? !sources.has(id) : sources.get(id) !== source));
}

/** Whether `cells` hold any code that the lesson did not supply. */
export function hasOwnCode(lesson: Lesson, cells: Cell[]): boolean {
  const given = new Map(cellsOf(lesson).map(({ id, source }) => [id, source]));
  return cells.some(({ id, source }) => source !== given.get(id) && cellKind(source, lesson.language) !== "markdown");
}

/** `cells` with the step's own cells as the lesson has them. Exercises and added cells keep the learner's text. */
export function withOriginalCells(lesson: Lesson, cells: Cell[], step: Step): Cell[] {
  const owners = ownersOf(lesson);
  return lesson.steps.flatMap((each) => {
    const current = cellsInStep(lesson, cells, each);
    if (each !== step) return current;
    const restored = step.cells.map((given) => {
      const kept = current.find(({ id, source }) => id === given.id && (given.isExercise || source === given.source));
      return kept ?? starterCell(given);
    });
    return [...restored, ...current.filter(({ id }) => !owners.has(id))];
  });
}

const ownersByLesson = new WeakMap<Lesson, Map<string, Step>>();

/** Every step's view asks on every keystroke, so the answer is kept. */
function ownersOf(lesson: Lesson): Map<string, Step> {
  const owners =
    ownersByLesson.get(lesson) ?? new Map(lesson.steps.flatMap((step) => step.cells.map(({ id }) => [id, step])));
  ownersByLesson.set(lesson, owners);
  return owners;
}
