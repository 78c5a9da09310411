/**
 * The saved notebooks. A notebook's text is one record and each cell's outputs another,
 * so that typing never rewrites a large result and the list of notebooks never reads one.
 */
import type { Output } from "@/lib/kernel/output";
import { findCell } from "../cells";
import type { Cell, Notebook } from "../notebook";
import { browserRecords, type Records } from "./records";

export const NOTEBOOK_FORMAT = 1;

export type NotebookText = Omit<Notebook, "cells"> & { cells: Omit<Cell, "outputs">[] };

export interface SavedText {
  format: number;
  notebook: NotebookText;
}

/** A data file from an import, kept until a kernel can put it in the workspace. */
export interface PendingFile {
  path: string;
  bytes: Uint8Array;
}

export const NOTHING_IS_KEPT =
  "This browser is not letting Bronze Lab store anything. Everything works, but only until you reload or close " +
  "this tab, so export what you want to keep.";

export class NewerFormatError extends Error {
  constructor() {
    super("This notebook was saved by a newer Bronze Lab and has been left as it is. Reload the page to update.");
  }
}

export class SaveConflictError extends Error {
  constructor() {
    super("This notebook was changed in another tab.");
  }
}

const textKey = (id: string): string => `notebook/${id}`;
const outputsPrefix = (id: string): string => `outputs/${encodeURIComponent(id)}/`;
const pendingPrefix = (workspaceId: string): string => `pending/${encodeURIComponent(workspaceId)}/`;

export function textOf(notebook: Notebook): SavedText {
  return {
    format: NOTEBOOK_FORMAT,
    notebook: { ...notebook, cells: notebook.cells.map(({ outputs, ...text }) => text) },
  };
}

function readable(record: unknown): NotebookText | undefined {
  const saved = record as SavedText | undefined;
  if (saved && saved.format > NOTEBOOK_FORMAT) throw new NewerFormatError();
  return saved?.notebook;
}

export class NotebookLibrary {
  constructor(readonly records: Records) {}

  /** The notebooks of one workspace or of all, without outputs, the latest first. */
  async list(workspaceId?: string): Promise<NotebookText[]> {
    return (await this.records.entries(textKey("")))
      .map(([, record]) => record as SavedText)
      .filter(({ format }) => format <= NOTEBOOK_FORMAT)
      .map(({ notebook }) => notebook)
      .filter((notebook) => workspaceId === undefined || notebook.workspaceId === workspaceId)
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** Rejects with `NewerFormatError` for a notebook that this build cannot read. */
  async load(id: string): Promise<Notebook | undefined> {
    const text = readable(await this.records.get(textKey(id)));
    if (!text) return undefined;
    const outputs = new Map(await this.records.entries(outputsPrefix(id)));
    const outputsOf = (cellId: string): Output[] => (outputs.get(outputsPrefix(id) + cellId) as Output[]) ?? [];
    return { ...text, cells: text.cells.map((cell) => ({ ...cell, outputs: outputsOf(cell.id) })) };
  }

  /**
   * `base` is the version that these edits were made to. With it, only changed outputs are
   * written, and the save rejects with `SaveConflictError` if someone else has saved since.
   */
  save(notebook: Notebook, base?: Notebook): Promise<void> {
    return this.records.update(textKey(notebook.id), (record) => {
      const stored = readable(record);
      if (stored && base && stored.updatedAt !== base.updatedAt) throw new SaveConflictError();
      const prefix = outputsPrefix(notebook.id);
      const changes = new Map<string, unknown>([[textKey(notebook.id), textOf(notebook)]]);
      for (const { id } of stored?.cells ?? []) {
        if (!findCell(notebook.cells, id)) changes.set(prefix + id, undefined);
      }
      for (const { id, outputs } of notebook.cells) {
        const isSaved = stored && base && findCell(base.cells, id)?.outputs === outputs;
        if (!isSaved) changes.set(prefix + id, outputs.length > 0 ? outputs : undefined);
      }
      return changes;
    });
  }

  remove(id: string): Promise<void> {
    return this.records.update(textKey(id), (record) => {
      const outputKeys = (readable(record)?.cells ?? []).map((cell) => outputsPrefix(id) + cell.id);
      return new Map([textKey(id), ...outputKeys].map((key) => [key, undefined]));
    });
  }

  async pendingFiles(workspaceId: string): Promise<PendingFile[]> {
    return (await this.records.entries(pendingPrefix(workspaceId))).map(([, file]) => file as PendingFile);
  }

  addPendingFiles(workspaceId: string, files: PendingFile[]): Promise<void> {
    const prefix = pendingPrefix(workspaceId);
    return this.records.update(prefix, () => new Map(files.map((file) => [prefix + file.path, file])));
  }

  removePendingFiles(workspaceId: string, files: PendingFile[]): Promise<void> {
    const prefix = pendingPrefix(workspaceId);
    return this.records.update(prefix, () => new Map(files.map((file) => [prefix + file.path, undefined])));
  }
}

let shared: Promise<NotebookLibrary> | undefined;

/** This browser's notebooks. */
export function notebookLibrary(): Promise<NotebookLibrary> {
  return (shared ??= browserRecords().then((records) => new NotebookLibrary(records)));
}
