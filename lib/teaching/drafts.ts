/** A lesson being written is an ordinary notebook with a workspace of its own. Its text cells hold the directives. */
import { withoutMagic } from "@/lib/kernel/magic";
import { COURSE } from "@/lib/lessons/course";
import { LessonError } from "@/lib/lessons/format/directives";
import { declaresLesson } from "@/lib/lessons/format/header";
import { parseLesson } from "@/lib/lessons/format/parse";
import { LESSON_FORMAT, type Lesson } from "@/lib/lessons/lesson";
import { fetchBuiltInLesson } from "@/lib/lessons/open-lesson";
import type { Problem } from "@/lib/lessons/validate";
import { cellKind, newCell, newId } from "@/lib/notebook/cells";
import { parseSource, printSource, type NotebookContent } from "@/lib/notebook/formats/source";
import { newNotebook, type Cell, type Notebook } from "@/lib/notebook/notebook";
import type { NotebookText } from "@/lib/notebook/saving/library";
import { listNotebooks, loadNotebook } from "@/lib/notebook/saving/saved-notebooks";

const DRAFT_PREFIX = "draft-";
const TITLE = /^(\s*%md(?:-sandbox)?\s+)#(?: .*)?$/m;

const isText = ({ source }: Cell, { language }: NotebookContent): boolean => cellKind(source, language) === "markdown";
const startsWith = (cell: Cell, marker: string): boolean => withoutMagic(cell.source).trimStart().startsWith(marker);

/** `content` as a draft: a lesson stays as it is, and any other notebook gains a title, an id and steps. */
export function draftOf(name: string, content: NotebookContent): Notebook {
  const id = DRAFT_PREFIX + newId();
  const { language, compute = "classic" } = content;
  const copies = content.cells.map(({ source, title }) => newCell(source, title));
  const isLesson = declaresLesson(printSource(content));
  const cells = isLesson ? copies : withHeader(name, withSteps(copies, content), { ...content, compute });
  const read = readDraft({ language, cells });
  const settings = "lesson" in read ? { name: read.lesson.title, compute: read.lesson.compute } : { name, compute };
  return newNotebook({ id, workspaceId: id, language, cells, ...settings });
}

function withSteps(cells: Cell[], content: NotebookContent): Cell[] {
  if (cells.some((cell) => isText(cell, content) && startsWith(cell, "## "))) return cells;
  let steps = 0;
  return cells.flatMap((cell) => (isText(cell, content) ? [cell] : [newCell(`%md\n## Step ${++steps}`), cell]));
}

function withHeader(name: string, cells: Cell[], content: NotebookContent): Cell[] {
  const header = `<!--\n@lesson ${LESSON_FORMAT}\n@id ${freshLessonId()}\n@compute ${content.compute}\n-->`;
  const [first, ...rest] = cells;
  if (first && isText(first, content) && startsWith(first, "# ")) {
    return [{ ...first, source: `${first.source}\n\n${header}` }, ...rest];
  }
  return [newCell(`%md\n# ${name}\n\n${header}`), ...cells];
}

export function withTitle([first, ...rest]: Cell[], title: string): Cell[] {
  return [{ ...first, source: first.source.replace(TITLE, (_, magic: string) => `${magic}# ${title}`) }, ...rest];
}

const freshLessonId = (): string => `lesson-${newId().slice(0, 8)}`;

/** The copy has a new id, so that hand-ins for the original are not taken for it. */
export async function copyOfBuiltIn(id: string, title: string): Promise<Notebook> {
  const source = (await fetchBuiltInLesson(id)).replace(`@id ${id}`, `@id ${freshLessonId()}`);
  const { language, cells } = parseSource(source);
  return draftOf(title, { language, cells: withTitle(cells, `${title} (copy)`) });
}

export async function listDrafts(): Promise<NotebookText[]> {
  return (await listNotebooks()).filter(({ workspaceId }) => workspaceId.startsWith(DRAFT_PREFIX));
}

/** The teacher's text of a built-in lesson or of a draft. */
export async function teacherSource(id: string): Promise<string> {
  if (COURSE.some((entry) => entry.id === id)) return fetchBuiltInLesson(id);
  const draft = await loadNotebook(id);
  if (!draft) throw new Error("This lesson is not saved in this browser.");
  return printSource(draft);
}

/** The cell that holds `line` of the draft's file, counting from 0. */
export function cellAtLine(draft: NotebookContent, line: number): number {
  return Math.max(
    0,
    parseSource(printSource(draft)).firstLines.findLastIndex((first) => first <= line),
  );
}

type Draft = { lesson: Lesson } | { problem: Problem };

let lastRead: { source: string; draft: Draft } | undefined;

/** The lesson that a draft makes now, or why it makes none. Views ask on every change, so the answer is kept. */
export function readDraft(notebook: NotebookContent): Draft {
  const source = printSource(notebook);
  if (lastRead?.source !== source) lastRead = { source, draft: parsed(source) };
  return lastRead.draft;
}

function parsed(source: string): Draft {
  try {
    return { lesson: parseLesson(source) };
  } catch (error) {
    if (!(error instanceof LessonError)) throw error;
    return { problem: { line: error.line, text: error.problem } };
  }
}
