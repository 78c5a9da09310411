"use client";

import { Command, Eraser, FileCode, FileJson, Keyboard, ListOrdered, Package, RotateCcw, Undo2 } from "lucide-react";
import { download } from "@/components/ui/download";
import type { MenuItem } from "@/components/ui/menu";
import { messageOf } from "@/lib/common/errors";
import type { ExportFormat } from "@/lib/notebook/formats/export";
import { SOURCE_EXTENSION } from "@/lib/notebook/formats/source";
import { isLocked } from "@/lib/notebook/state";
import { keyHint } from "./cell-commands";
import { useNotebook, useNotebookActions, useNotebookStore } from "./context";

export function useNotebookCommands(open: (dialog: "shortcuts" | "palette") => void): MenuItem[] {
  const actions = useNotebookActions();
  const disabled = useNotebook(isLocked);
  const canUndo = useNotebook((state) => state.deleted.length > 0);
  const showsLineNumbers = useNotebook((state) => state.showsLineNumbers);
  return [
    { label: "Restart the session", icon: RotateCcw, disabled, onSelect: () => void actions.restart() },
    { label: "Clear all outputs", icon: Eraser, disabled, onSelect: () => actions.clearOutputs() },
    { label: "Undo delete cell", icon: Undo2, disabled: disabled || !canUndo, onSelect: actions.undoDelete },
    {
      label: showsLineNumbers ? "Hide line numbers" : "Show line numbers",
      icon: ListOrdered,
      startsGroup: true,
      onSelect: actions.toggleLineNumbers,
    },
    { label: "Command palette", icon: Command, hint: keyHint("Ctrl+Shift+P"), onSelect: () => open("palette") },
    { label: "Keyboard shortcuts", icon: Keyboard, hint: "H", onSelect: () => open("shortcuts") },
  ];
}

export function useExportCommands(): MenuItem[] {
  const store = useNotebookStore();
  const extension = useNotebook((state) => SOURCE_EXTENSION[state.notebook.language]);

  async function save(format: ExportFormat): Promise<void> {
    try {
      const { exportNotebook } = await import("@/lib/notebook/formats/export");
      const { name, bytes } = exportNotebook(store.getState().notebook, format);
      download(name, bytes);
    } catch (error) {
      store.actions.setNotice(`The notebook could not be exported. ${messageOf(error)}`);
    }
  }

  return [
    { label: `Databricks source (.${extension})`, icon: FileCode, onSelect: () => void save("source") },
    { label: "Jupyter notebook with outputs (.ipynb)", icon: FileJson, onSelect: () => void save("ipynb") },
    { label: "Databricks archive (.dbc)", icon: Package, onSelect: () => void save("dbc") },
  ];
}
