"use client";

import { useId, type ReactNode } from "react";
import { messageOf } from "@/lib/common/errors";
import { isLocked } from "@/lib/notebook/state";
import type { Widget } from "@/lib/sql/session";
import { useNotebook, useNotebookActions } from "./context";
import styles from "./notebook-screen.module.css";
import { useEngine } from "./use-engine-query";

/** The inputs that `dbutils.widgets` has made. Cells read a new value when they next run. */
export function WidgetBar(): ReactNode {
  const actions = useNotebookActions();
  const widgets = useNotebook((state) => state.notebook.widgets) ?? [];
  const locked = useNotebook(isLocked);
  const request = useEngine();

  function change(name: string, value: string): void {
    actions.updateNotebook({
      widgets: widgets.map((widget) => (widget.name === name ? { ...widget, value } : widget)),
    });
    request("setWidget", { name, value }).catch((error: unknown) => actions.setNotice(messageOf(error)));
  }

  return (
    widgets.length > 0 && (
      <section aria-label="Widgets" className={styles.widgets} inert={locked}>
        {widgets.map((widget) => (
          <WidgetInput key={widget.name} widget={widget} onChange={(value) => change(widget.name, value)} />
        ))}
      </section>
    )
  );
}

function WidgetInput({ widget, onChange }: { widget: Widget; onChange(value: string): void }): ReactNode {
  const listId = useId();
  const { kind, value, choices = [] } = widget;
  const label = widget.label || widget.name;
  const options = choices.map((choice, index) => (
    <option key={index} value={choice}>
      {choice}
    </option>
  ));

  if (kind === "multiselect") {
    const chosen = value.split(",");
    const toggle = (choice: string): void =>
      onChange(choices.filter((each) => (each === choice) !== chosen.includes(each)).join(","));
    return (
      <div role="group" aria-label={label} className={styles.widget}>
        <span>{label}</span>
        <div className={styles.choices}>
          {choices.map((choice, index) => (
            <label key={index}>
              <input type="checkbox" checked={chosen.includes(choice)} onChange={() => toggle(choice)} /> {choice}
            </label>
          ))}
        </div>
      </div>
    );
  }

  return (
    <label className={styles.widget}>
      <span>{label}</span>
      {kind === "dropdown" ? (
        <select value={value} onChange={(event) => onChange(event.target.value)}>
          {options}
        </select>
      ) : (
        // Sent on leaving the box: the engine echoes each value, which would overtake fast typing.
        <input key={value} defaultValue={value} list={listId} onBlur={(event) => onChange(event.target.value)} />
      )}
      {kind === "combobox" && <datalist id={listId}>{options}</datalist>}
    </label>
  );
}
