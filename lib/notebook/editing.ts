/** What a learner does to a notebook's text and order. */
import { messageOf } from "@/lib/common/errors";
import { findCell, indexOfCell, moveCell, newCell, updateCell, withKind, type CellKind } from "./cells";
import type { Cell, Notebook } from "./notebook";
import { liveStreamsOf, withOutputsCleared, withStreamsStopped } from "./outputs";
import { changeCells, isLocked, showNotice, type Notice, type Selection, type StateStore } from "./state";

export type Placement = { before: string } | { after: string } | "end";

export type EditingActions = ReturnType<typeof editingActions>;

export function editingActions(store: StateStore) {
  const cells = (): Cell[] => store.getState().notebook.cells;
  const canEdit = (): boolean => !isLocked(store.getState());

  function edit(change: (cells: Cell[]) => Cell[]): void {
    if (canEdit()) changeCells(store, change);
  }

  function select(cellId: string, mode: Selection["mode"] = "command", takesFocus = true): void {
    const current = store.getState().selection;
    if (!takesFocus && current?.cellId === cellId && current.mode === mode) return;
    store.setState({ selection: { cellId, mode, takesFocus } });
  }

  function insert(cell: Cell, index: number, mode: Selection["mode"]): void {
    if (!canEdit()) return;
    edit((all) => all.toSpliced(index, 0, cell));
    select(cell.id, mode);
  }

  function indexAt(place: Placement): number {
    if (place === "end") return cells().length;
    return "before" in place ? Math.max(0, indexOfCell(cells(), place.before)) : indexOfCell(cells(), place.after) + 1;
  }

  function stopStream(runId: string): void {
    const { kernel } = store.getState();
    kernel?.request("stopStream", { runId }).catch((error: unknown) => showNotice(store, messageOf(error)));
  }

  function deleteCell(id: string): void {
    const index = indexOfCell(cells(), id);
    if (index < 0 || !canEdit()) return;
    const cell = cells()[index];
    liveStreamsOf(cell).forEach(stopStream);
    const kept = { ...cell, outputs: withStreamsStopped(cell.outputs) };
    store.setState(({ deleted }) => ({ deleted: [...deleted, { cell: kept, index }] }));
    edit((all) => (all.length === 1 ? [newCell()] : all.toSpliced(index, 1)));
    select(cells()[Math.min(index, cells().length - 1)].id);
  }

  const copyCell = (id: string): void => store.setState({ clipboard: findCell(cells(), id) });

  return {
    select,
    deleteCell,
    copyCell,
    stopStream,
    stopStreams: (): void => cells().flatMap(liveStreamsOf).forEach(stopStream),

    /** Selects the cell `offset` places on, and says whether there is one. */
    selectNeighbour(id: string, offset: number, mode: Selection["mode"] = "command"): boolean {
      const neighbour: Cell | undefined = cells()[indexOfCell(cells(), id) + offset];
      if (neighbour) select(neighbour.id, mode);
      return neighbour !== undefined;
    },

    /** Returns the new cell's id. */
    addCell(place: Placement, source = "", mode: Selection["mode"] = "edit"): string {
      const cell = newCell(source);
      insert(cell, indexAt(place), mode);
      return cell.id;
    },

    setSource: (id: string, source: string): void =>
      edit((all) => updateCell(all, id, (cell) => ({ ...cell, source }))),

    setTitle: (id: string, title: string | undefined): void =>
      edit((all) => updateCell(all, id, (cell) => ({ ...cell, title }))),

    moveCell(id: string, offset: number): void {
      edit((all) => moveCell(all, id, offset));
      select(id, store.getState().selection?.mode);
    },

    undoDelete(): void {
      const { deleted } = store.getState();
      const last = deleted.at(-1);
      if (!last || !canEdit()) return;
      store.setState({ deleted: deleted.slice(0, -1) });
      insert(last.cell, last.index, "command");
    },

    cutCell(id: string): void {
      copyCell(id);
      deleteCell(id);
    },

    pasteCell(place: Placement): void {
      const { clipboard } = store.getState();
      if (clipboard) insert(newCell(clipboard.source, clipboard.title), indexAt(place), "command");
    },

    /** Clears one cell's outputs, or every cell's. */
    clearOutputs(id?: string): void {
      edit((all) => (id === undefined ? all.map(withOutputsCleared) : updateCell(all, id, withOutputsCleared)));
    },

    /** Changes the notebook as a whole: its name, its compute, or all of its cells at once. */
    updateNotebook(parts: Partial<Pick<Notebook, "name" | "compute" | "language" | "cells" | "widgets">>): void {
      if (canEdit()) store.setState(({ notebook }) => ({ notebook: { ...notebook, ...parts } }));
    },

    setKind(id: string, kind: Exclude<CellKind, "other">): void {
      const { language } = store.getState().notebook;
      edit((all) => updateCell(all, id, (cell) => ({ ...cell, source: withKind(cell.source, kind, language) })));
      select(id, "edit");
    },

    toggleTitle: (id: string): void =>
      edit((all) => updateCell(all, id, (cell) => ({ ...cell, title: cell.title === undefined ? "" : undefined }))),

    toggleOutput: (id: string): void =>
      store.setState(({ hiddenOutputs: ids }) => ({
        hiddenOutputs: ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id],
      })),

    toggleLineNumbers: (): void => store.setState((state) => ({ showsLineNumbers: !state.showsLineNumbers })),

    setNotice: (text: string | undefined, tone?: Notice["tone"]): void => showNotice(store, text, tone),
  };
}
