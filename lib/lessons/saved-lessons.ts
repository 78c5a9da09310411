/** The lessons that have been opened in this browser: the text that each was started from, and the progress in it. */
import { notebookLibrary } from "@/lib/notebook/saving/library";
import type { Progress } from "./progress";

export const SAVED_LESSON_FORMAT = 1;

export interface SavedLesson {
  format: number;
  /** A built-in lesson's id, or what `addLesson` gave. */
  key: string;
  source: string;
  progress: Progress;
  /** What a list of lessons shows, so that it need not parse each one. */
  summary: { title: string; done: number; total: number };
}

const PREFIX = "lesson/";

/** Begins the key of a teacher's work in front of a class, which is apart from their own progress in that lesson. */
export const PRESENTING = "presenting.";

function readable(record: unknown): SavedLesson | undefined {
  const saved = record as SavedLesson | undefined;
  if (saved && saved.format > SAVED_LESSON_FORMAT) {
    throw new Error(
      "This lesson was saved by a newer Bronze Lab and has been left as it is. Reload the page to update.",
    );
  }
  return saved;
}

export async function loadSavedLesson(key: string): Promise<SavedLesson | undefined> {
  return readable(await (await notebookLibrary()).records.get(PREFIX + key));
}

export async function saveLesson(saved: SavedLesson): Promise<void> {
  await (
    await notebookLibrary()
  ).records.update(PREFIX + saved.key, (current) => {
    readable(current);
    return new Map([[PREFIX + saved.key, saved]]);
  });
}

/** For the tab that has the lesson open, and so has read its record. A change made as the tab closes still arrives. */
export async function saveOpenLesson(saved: SavedLesson): Promise<void> {
  await (await notebookLibrary()).records.put(PREFIX + saved.key, saved);
}

export async function listSavedLessons(): Promise<SavedLesson[]> {
  const entries = await (await notebookLibrary()).records.entries(PREFIX);
  return entries.map(([, record]) => record as SavedLesson).filter(({ format }) => format <= SAVED_LESSON_FORMAT);
}
