/** Finds a lesson's text, and the learner's work on it. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { assetUrl } from "@/lib/common/asset-url";
import { encodeText } from "@/lib/common/text";
import type { Notebook } from "@/lib/notebook/notebook";
import { deleteNotebook, loadNotebook } from "@/lib/notebook/saving/saved-notebooks";
import { COURSE } from "./course";
import { parseLesson } from "./format/parse";
import { cellsOf, type Lesson } from "./lesson";
import { NO_PROGRESS, tally, type Progress } from "./progress";
import { loadSavedLesson, SAVED_LESSON_FORMAT, saveLesson, type SavedLesson } from "./saved-lessons";
import { hasOwnCode, isEdited, lessonNotebook, lessonWorkspaceId } from "./working-copy";

export interface OpenedLesson {
  key: string;
  source: string;
  lesson: Lesson;
  progress: Progress;
  notebook: Notebook;
  /** The built-in lesson's text, when it has changed since this work began. */
  newerSource?: string;
}

/** A lesson with no work done on it, and nothing saved. Throws a `LessonError` for a malformed one. */
export function freshLesson(key: string, source: string): OpenedLesson {
  const lesson = parseLesson(source);
  return { key, source, lesson, progress: NO_PROGRESS, notebook: lessonNotebook(key, lesson) };
}

export function toSavedLesson({ key, source, lesson, progress }: Omit<OpenedLesson, "notebook">): SavedLesson {
  const summary = { title: lesson.title, ...tally(lesson, progress) };
  return { format: SAVED_LESSON_FORMAT, key, source, progress, summary };
}

export async function fetchBuiltInLesson(id: string): Promise<string> {
  const response = await fetch(assetUrl(`lessons/${id}.py`), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The lesson could not be downloaded (HTTP ${response.status}).`);
  return response.text();
}

/** Keeps a lesson that is not built in, and gives its key. The key follows from the text, so no work is replaced. */
export async function addLesson(source: string, student = ""): Promise<string> {
  const key = `${parseLesson(source).id}-${bytesToHex(sha256(encodeText(source))).slice(0, 10)}`;
  const fresh = { ...freshLesson(key, source), progress: { ...NO_PROGRESS, student } };
  if (!(await loadSavedLesson(key))) await saveLesson(toSavedLesson(fresh));
  return key;
}

/** Undefined when there is no such lesson. `source` is its newest text, for one that is not built in. */
export async function openLesson(key: string, source?: string): Promise<OpenedLesson | undefined> {
  const isBuiltIn = COURSE.some(({ id }) => id === key);
  const [latest, resumed] = await Promise.all([isBuiltIn ? fetchBuiltInLesson(key) : source, resume(key)]);
  if (latest === undefined || resumed?.source === latest) return resumed;
  if (resumed && hasWork(resumed)) return { ...resumed, newerSource: latest };

  const fresh = freshLesson(key, latest);
  await deleteNotebook(fresh.notebook.id);
  await saveLesson(toSavedLesson(fresh));
  return fresh;
}

async function resume(key: string): Promise<OpenedLesson | undefined> {
  const [saved, notebook] = await Promise.all([loadSavedLesson(key), loadNotebook(lessonWorkspaceId(key))]);
  if (!saved) return undefined;
  const fresh = freshLesson(key, saved.source);
  return { ...fresh, progress: saved.progress, notebook: notebook ?? fresh.notebook };
}

function hasWork({ lesson, progress, notebook: { cells } }: OpenedLesson): boolean {
  const given = cellsOf(lesson);
  const isChanged = cells.length !== given.length || isEdited(given, cells) || hasOwnCode(lesson, cells);
  return isChanged || progress.hasStartingFiles || Object.keys(progress.steps).length > 0;
}
