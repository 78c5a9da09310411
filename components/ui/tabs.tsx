"use client";

import { useId, type KeyboardEvent, type ReactNode } from "react";
import styles from "./tabs.module.css";

export interface Tab {
  id: string;
  label: string;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  selected: string;
  onSelect(id: string): void;
}

/** Only the selected tab's content is mounted. */
export function Tabs({ label, tabs, selected, onSelect }: TabsProps): ReactNode {
  const prefix = useId();
  const current = tabs.find(({ id }) => id === selected) ?? tabs[0];

  function onKeyDown(event: KeyboardEvent): void {
    const at = tabs.indexOf(current);
    const index = { ArrowRight: (at + 1) % tabs.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    const target = index === undefined ? undefined : tabs.at(index);
    if (!target) return;
    event.preventDefault();
    onSelect(target.id);
    document.getElementById(prefix + target.id)?.focus();
  }

  return (
    <div className={styles.tabs}>
      <div className={styles.bar}>
        <div role="tablist" aria-label={label} className={styles.list} onKeyDown={onKeyDown}>
          {tabs.map((tab) => (
            <button
              key={tab.id}
              id={prefix + tab.id}
              type="button"
              role="tab"
              aria-selected={tab === current}
              aria-controls={`${prefix}-panel`}
              tabIndex={tab === current ? 0 : -1}
              onClick={() => onSelect(tab.id)}
            >
              {tab.label}
            </button>
          ))}
        </div>
      </div>
      <div
        key={current.id}
        id={`${prefix}-panel`}
        role="tabpanel"
        aria-labelledby={prefix + current.id}
        tabIndex={0}
        className={styles.panel}
      >
        {current.content}
      </div>
    </div>
  );
}
