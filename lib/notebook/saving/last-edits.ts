/**
 * A closing tab cannot wait for IndexedDB, but localStorage writes at once.
 * Unsaved text goes there, and the next opening folds it back in.
 */
import { findCell } from "../cells";
import type { Notebook } from "../notebook";
import { NOTEBOOK_FORMAT, textOf, type SavedText } from "./library";

export type EditStorage = Pick<Storage, "getItem" | "setItem" | "removeItem">;

const keyOf = (id: string): string => `bronze-lab-draft/${id}`;

export class LastEdits {
  /** A function, because merely naming `localStorage` throws where storage is refused. */
  constructor(private readonly storage: () => EditStorage = () => localStorage) {}

  keep(notebook: Notebook): void {
    this.attempt((storage) => storage.setItem(keyOf(notebook.id), JSON.stringify(textOf(notebook))));
  }

  discard(id: string): void {
    this.attempt((storage) => storage.removeItem(keyOf(id)));
  }

  /** The kept text of notebook `id` with the outputs of `saved`, when it is the later of the two. */
  recover(id: string, saved: Notebook | undefined): Notebook | undefined {
    const kept = this.attempt((storage) => JSON.parse(storage.getItem(keyOf(id)) ?? "null") as SavedText | null);
    if (kept?.format !== NOTEBOOK_FORMAT || kept.notebook.updatedAt <= (saved?.updatedAt ?? 0)) return undefined;
    const cells = kept.notebook.cells.map((cell) => ({
      ...cell,
      outputs: findCell(saved?.cells ?? [], cell.id)?.outputs ?? [],
    }));
    return { ...kept.notebook, cells };
  }

  /** This is a second line of defence: where it fails, the ordinary save reports the trouble. */
  private attempt<T>(use: (storage: EditStorage) => T): T | undefined {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }
}
