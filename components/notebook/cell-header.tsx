"use client";

import { Check, ChevronDown, CircleAlert, Clock, Ellipsis, Pencil, Play, Square } from "lucide-react";
import { memo, type MouseEvent, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { Menu, type MenuItem } from "@/components/ui/menu";
import { Spinner } from "@/components/ui/spinner";
import type { CellKind } from "@/lib/notebook/cells";
import { describeDuration } from "@/lib/notebook/describe-run";
import type { RunState } from "@/lib/notebook/state";
import { CELL_COMMANDS, hintOf } from "./cell-commands";
import styles from "./cell.module.css";
import { useNotebook, useNotebookActions } from "./context";

export const KINDS = ["python", "sql", "markdown"] as const;
export const KIND_NAMES: Record<CellKind, string> = { python: "Python", sql: "SQL", markdown: "Text", other: "Magic" };

const MENU_COMMANDS = CELL_COMMANDS.filter(({ menuGroup }) => menuGroup);

interface CellHeaderProps {
  id: string;
  number: number;
  kind: CellKind;
  title?: string;
  locked: boolean;
}

export const CellHeader = memo(function CellHeader({ id, number, kind, title, locked }: CellHeaderProps): ReactNode {
  const actions = useNotebookActions();
  const run = useNotebook((state) => state.runs[id]);
  const isBusy = run?.status === "running" || run?.status === "queued";
  const kinds = KINDS.map((each) => ({ label: KIND_NAMES[each], onSelect: () => actions.setKind(id, each) }));

  function runOrStop({ detail: clicks }: MouseEvent): void {
    if (isBusy) actions.stop();
    // The second click of a double click would run the cell again.
    else if (clicks < 2) actions.runInPlace(id);
  }

  return (
    <div className={styles.header}>
      {!locked && (
        <IconButton
          size="small"
          className={styles.run}
          label={`${isBusy ? "Stop" : kind === "markdown" ? "Show" : "Run"} cell ${number}`}
          icon={isBusy ? Square : kind === "markdown" ? Check : Play}
          onClick={runOrStop}
        />
      )}
      {title !== undefined && (
        <input
          aria-label={`Title of cell ${number}`}
          placeholder="Title"
          className={styles.title}
          value={title}
          readOnly={locked}
          onChange={(event) => actions.setTitle(id, event.target.value)}
        />
      )}
      <span className={styles.runStatus}>{run && <RunStatus run={run} />}</span>
      {locked ? (
        <span className={styles.kind}>{KIND_NAMES[kind]}</span>
      ) : (
        <>
          <Menu label={`${KIND_NAMES[kind]}: language of cell ${number}`} size="small" variant="ghost" items={kinds}>
            {KIND_NAMES[kind]}
            <ChevronDown aria-hidden />
          </Menu>
          <CellMenu id={id} number={number} />
        </>
      )}
    </div>
  );
});

/** The controls of a text cell that is being read rather than edited. */
export function TextCellControls({ id, number }: { id: string; number: number }): ReactNode {
  const { select } = useNotebookActions();
  return (
    <div className={styles.textControls}>
      <IconButton size="small" label={`Edit cell ${number}`} icon={Pencil} onClick={() => select(id, "edit")} />
      <CellMenu id={id} number={number} />
    </div>
  );
}

function CellMenu({ id, number }: { id: string; number: number }): ReactNode {
  const actions = useNotebookActions();
  const items = MENU_COMMANDS.map((command, index): MenuItem => ({
    label: command.label,
    hint: hintOf(command),
    startsGroup: index > 0 && command.menuGroup !== MENU_COMMANDS[index - 1].menuGroup,
    onSelect: () => command.run(actions, id),
  }));
  return <Menu label={`Actions for cell ${number}`} icon={Ellipsis} iconOnly size="small" items={items} />;
}

function RunStatus({ run }: { run: RunState }): ReactNode {
  const isStarting = useNotebook((state) => state.kernelState.phase === "starting");
  switch (run.status) {
    case "queued":
      return (
        <>
          <Clock size={13} aria-hidden /> Waiting
        </>
      );
    case "running":
      return (
        <>
          <Spinner size={13} /> {isStarting ? "Waiting for start-up" : "Running"}
        </>
      );
    case "error":
      return (
        <>
          <CircleAlert size={13} className={styles.failed} aria-hidden /> Failed
        </>
      );
    case "stopped":
      return "Stopped";
    default:
      return (
        <>
          <Check size={13} className={styles.finished} aria-hidden />
          <span className="visually-hidden">Finished in</span> {describeDuration(run.milliseconds)}
        </>
      );
  }
}
