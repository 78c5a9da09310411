/**
 * A closing tab cannot wait for IndexedDB, but localStorage writes at once.
 * Unsaved text goes there as a draft, and the next opening folds it back in.
 */
import { findCell } from "../cells";
import type { Notebook } from "../notebook";
import { NOTEBOOK_FORMAT, textOf, type SavedText } from "./library";

export type DraftStorage = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const draftKey = (id: string): string => `bronze-lab-draft/${id}`;

export class Drafts {
  /** A function, because merely naming `localStorage` throws where storage is refused. */
  constructor(private readonly storage: () => DraftStorage = () => localStorage) {}

  keep(notebook: Notebook): void {
    this.attempt((storage) => storage.setItem(draftKey(notebook.id), JSON.stringify(textOf(notebook))));
  }

  discard(id: string): void {
    this.attempt((storage) => storage.removeItem(draftKey(id)));
  }

  /** The draft of notebook `id` with the outputs of `saved`, when the draft is the later of the two. */
  recover(id: string, saved: Notebook | undefined): Notebook | undefined {
    const draft = this.attempt((storage) => JSON.parse(storage.getItem(draftKey(id)) ?? "null") as SavedText | null);
    if (draft?.format !== NOTEBOOK_FORMAT || draft.notebook.updatedAt <= (saved?.updatedAt ?? 0)) return undefined;
    const cells = draft.notebook.cells.map((cell) => ({
      ...cell,
      outputs: findCell(saved?.cells ?? [], cell.id)?.outputs ?? [],
    }));
    return { ...draft.notebook, cells };
  }

  /** A draft is a second line of defence: where it cannot be kept, the ordinary save reports the trouble. */
  private attempt<T>(use: (storage: DraftStorage) => T): T | undefined {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }
}
