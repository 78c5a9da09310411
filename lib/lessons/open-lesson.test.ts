import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { addLesson, openLesson } from "./open-lesson";
import { loadSavedLesson, saveLesson } from "./saved-lessons";

const FIXTURE = readFileSync("lib/lessons/fixtures/format-1.py", "utf8");

test("adding a lesson again keeps its progress, and a changed one gets a place of its own", async () => {
  const key = await addLesson(FIXTURE);
  const saved = (await loadSavedLesson(key))!;
  await saveLesson({ ...saved, progress: { ...saved.progress, student: "Ada" } });

  expect(await addLesson(FIXTURE)).toBe(key);
  expect((await openLesson(key))?.progress.student).toBe("Ada");
  const changed = await openLesson(await addLesson(FIXTURE.replace("One file", "A file")));
  expect(changed?.progress.student).toBe("");
  expect(changed?.notebook.workspaceId).not.toBe((await openLesson(key))?.notebook.workspaceId);
  expect(await openLesson("no-such-lesson")).toBeUndefined();
});

test("progress from a newer build is refused and left as it is", async () => {
  const saved = (await loadSavedLesson(await addLesson(FIXTURE)))!;
  await saveLesson({ ...saved, key: "future", format: 99 });
  await expect(openLesson("future")).rejects.toThrow("newer Bronze Lab");
  await expect(saveLesson({ ...saved, key: "future" })).rejects.toThrow("newer Bronze Lab");
});
