"use client";

import { Download, Ellipsis, PanelRight, Play, Square } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { OfflineStatus } from "@/components/offline/offline-status";
import { Logo } from "@/components/shell/logo";
import { ThemeToggle } from "@/components/shell/theme-toggle";
import { Button, IconButton } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { UNTITLED } from "@/lib/notebook/notebook";
import { isLiveStream } from "@/lib/notebook/outputs";
import { isLocked } from "@/lib/notebook/state";
import { CommandPalette } from "./command-palette";
import { useNotebook, useNotebookActions } from "./context";
import { ComputeSelector } from "./compute-selector";
import { KernelStatus, StartUpProgress } from "./kernel-status";
import { useExportCommands, useNotebookCommands } from "./notebook-commands";
import { ShortcutsDialog } from "./shortcuts-dialog";
import styles from "./toolbar.module.css";

interface ToolbarProps {
  title?: ReactNode;
  extras?: ReactNode;
  isPanelOpen: boolean;
  onTogglePanel(): void;
}

export function Toolbar({ title, extras, isPanelOpen, onTogglePanel }: ToolbarProps): ReactNode {
  const readOnly = useNotebook((state) => state.readOnly);
  const [dialog, setDialog] = useState<"shortcuts" | "palette">();
  const exportCommands = useExportCommands();
  const commands = useNotebookCommands(setDialog);
  useWindowKeys(setDialog);

  return (
    <header className={styles.toolbar}>
      <Logo markOnly />
      <div className={styles.title}>{title ?? <NameBox />}</div>
      <div className={styles.group}>
        {extras}
        {!readOnly && (
          <>
            <KernelStatus />
            <ComputeSelector />
            <RunButtons />
          </>
        )}
      </div>
      <div className={styles.tools}>
        <Menu label="Export" icon={Download} variant="ghost" items={exportCommands} />
        <Menu label="Notebook actions" icon={Ellipsis} iconOnly items={commands} />
        <span className={styles.offline}>
          <OfflineStatus compact />
        </span>
        <ThemeToggle />
        <IconButton label="Side panel" icon={PanelRight} aria-pressed={isPanelOpen} onClick={onTogglePanel} />
      </div>
      <StartUpProgress />
      {dialog === "shortcuts" && <ShortcutsDialog onClose={() => setDialog(undefined)} />}
      {dialog === "palette" && (
        <CommandPalette commands={[...commands, ...exportCommands]} onClose={() => setDialog(undefined)} />
      )}
    </header>
  );
}

function useWindowKeys(open: (dialog: "shortcuts" | "palette") => void): void {
  const actions = useNotebookActions();
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { code, key, shiftKey, altKey, target } = event;
    const withCommand = event.ctrlKey || event.metaKey;
    const isOnCell = target instanceof HTMLElement && target.dataset.cellId !== undefined;
    if (withCommand && shiftKey && code === "KeyP") open("palette");
    else if (isOnCell && key === "h" && !withCommand && !altKey) open("shortcuts");
    else if (shiftKey && altKey && key === "Enter") void actions.runAll();
    // The notebook saves itself, and the browser's own Save would only store a useless page.
    else if (!(withCommand && key === "s")) return;
    event.preventDefault();
    event.stopPropagation();
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", (event) => onKeyDown(event), { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
}

function NameBox(): ReactNode {
  const { updateNotebook } = useNotebookActions();
  const name = useNotebook((state) => state.notebook.name);
  const locked = useNotebook(isLocked);
  return (
    <>
      <h1 className="visually-hidden">{name}</h1>
      <input
        aria-label="Notebook name"
        className={styles.name}
        value={name}
        readOnly={locked}
        spellCheck={false}
        onChange={(event) => updateNotebook({ name: event.target.value.replaceAll("/", "-") })}
        onBlur={() => name.trim() === "" && updateNotebook({ name: UNTITLED })}
      />
    </>
  );
}

function RunButtons(): ReactNode {
  const actions = useNotebookActions();
  const locked = useNotebook(isLocked);
  const isBusy = useNotebook((state) => state.isBusy);
  const isStreaming = useNotebook((state) => state.notebook.cells.some((cell) => cell.outputs.some(isLiveStream)));
  const stop = (): void => (isBusy ? actions.stop() : actions.stopStreams());
  return (
    <>
      <Button icon={Square} disabled={!isBusy && !isStreaming} onClick={stop}>
        Stop
      </Button>
      <Button
        variant="primary"
        className={styles.runAll}
        icon={Play}
        disabled={locked}
        onClick={() => void actions.runAll()}
      >
        Run all
      </Button>
    </>
  );
}
