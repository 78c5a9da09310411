"use client";

import { useId, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "@/components/ui/dialog";
import type { MenuItem } from "@/components/ui/menu";
import { CELL_COMMANDS, hintOf } from "./cell-commands";
import { useNotebook, useNotebookActions } from "./context";
import styles from "./toolbar.module.css";

export function CommandPalette({ commands, onClose }: { commands: MenuItem[]; onClose(): void }): ReactNode {
  const actions = useNotebookActions();
  const cellId = useNotebook((state) => state.selection?.cellId ?? state.notebook.cells[0].id);
  const listId = useId();
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);

  const all: MenuItem[] = [
    { label: "Run all", onSelect: () => void actions.runAll() },
    { label: "Stop", onSelect: actions.stop },
    ...commands,
    ...CELL_COMMANDS.map((each) => ({
      label: each.label,
      hint: hintOf(each),
      onSelect: () => each.run(actions, cellId),
    })),
  ];
  const words = search.toLowerCase().split(/\s+/);
  const found = all.filter(
    ({ label, disabled }) => !disabled && words.every((word) => label.toLowerCase().includes(word)),
  );

  function choose(command: MenuItem | undefined): void {
    if (!command) return;
    // The dialog must be gone before a command can move the focus.
    flushSync(onClose);
    command.onSelect();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") choose(found[active]);
    else if (step) setActive((active + step + found.length) % Math.max(1, found.length));
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Command palette" onClose={onClose}>
      <input
        data-autofocus
        role="combobox"
        aria-label="Find a command"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={found.length > 0 ? `${listId}-${active}` : undefined}
        placeholder="Find a command"
        className={styles.search}
        value={search}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setSearch(event.target.value);
          setActive(0);
        }}
      />
      <ul id={listId} role="listbox" aria-label="Commands" className={styles.palette}>
        {found.map((command, index) => (
          <li
            key={command.label}
            id={`${listId}-${index}`}
            ref={index === active ? (item) => void item?.scrollIntoView({ block: "nearest" }) : undefined}
            role="option"
            aria-selected={index === active}
            onClick={() => choose(command)}
          >
            {command.label}
            {command.hint && <kbd aria-hidden>{command.hint}</kbd>}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
