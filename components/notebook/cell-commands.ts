/** Everything that can be done to one cell. Its keys, its menu, the palette and the list of shortcuts all read this. */
import type { NotebookActions } from "@/lib/notebook/store";

export interface CellCommand {
  label: string;
  /** Keys that work while editing too. Ctrl stands for Cmd as well. */
  keys?: string[];
  /** Keys for when the cell is selected but not being edited. */
  commandKeys?: string[];
  /** Commands with the same number are one group of the cell's menu. */
  menuGroup?: number;
  run(actions: NotebookActions, id: string, selectedText?: string): unknown;
}

export const CELL_COMMANDS: CellCommand[] = [
  {
    label: "Run and go to the next cell",
    keys: ["Shift+Enter"],
    run(actions, id) {
      void actions.runCells([id]);
      if (!actions.selectNeighbour(id, 1)) actions.addCell({ after: id });
    },
  },
  { label: "Run this cell", keys: ["Ctrl+Enter"], run: (actions, id) => actions.runInPlace(id) },
  {
    label: "Run and add a cell below",
    keys: ["Alt+Enter"],
    run(actions, id) {
      void actions.runCells([id]);
      actions.addCell({ after: id });
    },
  },
  {
    label: "Run the selected text",
    keys: ["Ctrl+Shift+Enter"],
    run: (actions, id, selectedText) => actions.runInPlace(id, selectedText),
  },
  { label: "Run all above", keys: ["Alt+Shift+Up"], menuGroup: 1, run: (actions, id) => actions.runAbove(id) },
  { label: "Run from here down", keys: ["Alt+Shift+Down"], menuGroup: 1, run: (actions, id) => actions.runBelow(id) },
  {
    label: "Add a cell above",
    keys: ["Ctrl+Alt+P"],
    commandKeys: ["A"],
    menuGroup: 2,
    run: (actions, id) => actions.addCell({ before: id }),
  },
  {
    label: "Add a cell below",
    keys: ["Ctrl+Alt+N"],
    commandKeys: ["B"],
    menuGroup: 2,
    run: (actions, id) => actions.addCell({ after: id }),
  },
  { label: "Move up", keys: ["Ctrl+Alt+Up"], menuGroup: 2, run: (actions, id) => actions.moveCell(id, -1) },
  { label: "Move down", keys: ["Ctrl+Alt+Down"], menuGroup: 2, run: (actions, id) => actions.moveCell(id, 1) },
  { label: "Cut cell", commandKeys: ["X"], menuGroup: 3, run: (actions, id) => actions.cutCell(id) },
  { label: "Copy cell", commandKeys: ["C"], menuGroup: 3, run: (actions, id) => actions.copyCell(id) },
  { label: "Paste below", commandKeys: ["V"], menuGroup: 3, run: (actions, id) => actions.pasteCell({ after: id }) },
  { label: "Add or remove the title", commandKeys: ["T"], menuGroup: 4, run: (actions, id) => actions.toggleTitle(id) },
  { label: "Hide or show output", commandKeys: ["O"], menuGroup: 4, run: (actions, id) => actions.toggleOutput(id) },
  { label: "Clear output", menuGroup: 4, run: (actions, id) => actions.clearOutputs(id) },
  { label: "Delete cell", commandKeys: ["D D"], menuGroup: 5, run: (actions, id) => actions.deleteCell(id) },
  { label: "Bring back a deleted cell", commandKeys: ["Z"], run: (actions) => actions.undoDelete() },
  { label: "Edit this cell", commandKeys: ["Enter"], run: (actions, id) => actions.select(id, "edit") },
  { label: "Next cell", commandKeys: ["J", "Down"], run: (actions, id) => actions.selectNeighbour(id, 1) },
  { label: "Previous cell", commandKeys: ["K", "Up"], run: (actions, id) => actions.selectNeighbour(id, -1) },
  { label: "Hide or show line numbers", commandKeys: ["L"], run: (actions) => actions.toggleLineNumbers() },
];

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** A key press as `CellCommand` spells it. */
export function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyPress): string {
  const name = key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

export function keyHint(chord: string): string {
  const isApple = typeof navigator !== "undefined" && /Mac|iPad|iPhone/.test(navigator.userAgent);
  return isApple ? chord.replace("Ctrl", "Cmd").replace("Alt", "Option") : chord;
}

export function hintOf({ keys = [], commandKeys = [] }: CellCommand): string | undefined {
  return [...commandKeys, ...keys].map(keyHint)[0];
}
