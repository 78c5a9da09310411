import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { CELL_COMMANDS, keyHint } from "./cell-commands";
import styles from "./toolbar.module.css";

type Shortcut = [label: string, keys: string[] | undefined];

const GROUPS: Record<string, Shortcut[]> = {
  "At any time": [
    ...CELL_COMMANDS.map(({ label, keys }): Shortcut => [label, keys]),
    ["Run all", ["Alt+Shift+Enter"]],
    ["Command palette", ["Ctrl+Shift+P"]],
  ],
  "While editing": [
    ["Stop editing and select the cell", ["Esc"]],
    ["Complete", ["Ctrl+Space"]],
    ["Comment out", ["Ctrl+/"]],
  ],
  "With a cell selected": [
    ...CELL_COMMANDS.map(({ label, commandKeys }): Shortcut => [label, commandKeys]),
    ["This list", ["H"]],
  ],
};

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className={styles.shortcuts}>
        {Object.entries(GROUPS).map(([heading, shortcuts]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {shortcuts.map(
                ([label, keys]) =>
                  keys && (
                    <div key={label}>
                      <dt>{label}</dt>
                      <dd>
                        <kbd>{keys.map(keyHint).join(" or ")}</kbd>
                      </dd>
                    </div>
                  ),
              )}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
