"use client";

import { useRef, type DOMAttributes, type KeyboardEvent } from "react";
import { CELL_COMMANDS, chordOf } from "./cell-commands";
import { useNotebookActions } from "./context";

const DOUBLE_PRESS_MILLISECONDS = 1000;

export const isInEditor = (target: EventTarget): boolean =>
  target instanceof Element && target.closest("[data-cell-source]") !== null;

/** The key handlers for a cell's outer element. */
export function useCellKeys(id: string, selectedText: () => string | undefined): DOMAttributes<HTMLElement> {
  const actions = useNotebookActions();
  const previous = useRef({ chord: "", time: 0 });

  return {
    // Captured, so that the editor never sees the notebook's keys.
    onKeyDownCapture(event: KeyboardEvent) {
      const isOnCell = event.target === event.currentTarget;
      if ((!isOnCell && !isInEditor(event.target)) || event.getModifierState("AltGraph")) return;
      const chord = chordOf(event);
      const isSoon = event.timeStamp - previous.current.time < DOUBLE_PRESS_MILLISECONDS && !event.repeat;
      const sequence = isSoon ? `${previous.current.chord} ${chord}` : chord;
      const command = CELL_COMMANDS.find(
        ({ keys = [], commandKeys = [] }) =>
          keys.includes(chord) || (isOnCell && (commandKeys.includes(chord) || commandKeys.includes(sequence))),
      );
      previous.current = { chord: isOnCell && !command ? chord : "", time: event.timeStamp };
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      command.run(actions, id, selectedText());
    },

    // Not captured: the editor uses Escape first, to close its suggestions.
    onKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape" && !event.defaultPrevented) actions.select(id);
    },
  };
}
