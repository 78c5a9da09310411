/** A draft's name and compute are also in its text, as the title and `@compute`. Only the text reaches students. */
import type { Lesson } from "@/lib/lessons/lesson";
import { cellKind } from "@/lib/notebook/cells";
import type { Cell, Notebook } from "@/lib/notebook/notebook";
import type { NotebookStore } from "@/lib/notebook/store";
import { readDraft, withTitle } from "./drafts";

const COMPUTE = /^(\s*(?:<!--\s*)?)@compute\b[ \t]*\w*/gm;

function withCompute({ cells, language, compute }: Notebook): Cell[] {
  const declares = ({ source }: Cell): boolean =>
    cellKind(source, language) === "markdown" && source.search(COMPUTE) >= 0;
  if (cells.some(declares)) {
    return cells.map((cell) =>
      declares(cell) ? { ...cell, source: cell.source.replace(COMPUTE, `$1@compute ${compute}`) } : cell,
    );
  }
  const [first, ...rest] = cells;
  if (cellKind(first.source, language) !== "markdown") return cells;
  return [{ ...first, source: `${first.source}\n\n<!-- @compute ${compute} -->` }, ...rest];
}

/** Whichever the teacher changes, the other follows. Returns the function that stops this. */
export function keepSettingsInStep(store: NotebookStore): () => void {
  const { updateNotebook } = store.actions;

  function followText({ name, compute }: Notebook, lesson: Lesson): void {
    // A name that is being typed may end in a space.
    if (name.trim() !== lesson.title) updateNotebook({ name: lesson.title });
    if (compute !== lesson.compute) updateNotebook({ compute: lesson.compute });
  }

  function settle(before: Notebook): void {
    const { notebook } = store.getState();
    const draft = readDraft(notebook);
    const lesson = "lesson" in draft ? draft.lesson : undefined;
    const name = notebook.name.trim();
    if (notebook.name !== before.name && name !== lesson?.title) {
      if (name) updateNotebook({ cells: withTitle(notebook.cells, name) });
    } else if (notebook.compute !== before.compute && notebook.compute !== lesson?.compute) {
      updateNotebook({ cells: withCompute(notebook) });
    } else if (lesson) {
      followText(notebook, lesson);
    }
  }

  settle(store.getState().notebook);
  return store.subscribe(({ notebook }, { notebook: before }) => {
    if (notebook !== before) settle(before);
  });
}
