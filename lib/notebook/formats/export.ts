import { encodeText } from "@/lib/common/text";
import type { Notebook } from "../notebook";
import { printDbc } from "./dbc";
import { printIpynb } from "./ipynb";
import { printSource, SOURCE_EXTENSION } from "./source";

export type ExportFormat = "source" | "ipynb" | "dbc";

export function exportNotebook(notebook: Notebook, format: ExportFormat): { name: string; bytes: Uint8Array } {
  const stem = notebook.name.replace(/[/\\]/g, "-").trim() || "notebook";
  switch (format) {
    case "source":
      return { name: `${stem}.${SOURCE_EXTENSION[notebook.language]}`, bytes: encodeText(printSource(notebook)) };
    case "ipynb":
      return { name: `${stem}.ipynb`, bytes: encodeText(printIpynb(notebook)) };
    case "dbc":
      return { name: `${stem}.dbc`, bytes: printDbc(notebook, stem) };
  }
}
