"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { messageOf } from "@/lib/common/errors";
import { countOf } from "@/lib/common/text";
import type { ChosenFile } from "@/lib/notebook/importing/import-files";
import { notebookHref } from "@/lib/notebook/notebook";
import { notebookLibrary } from "@/lib/notebook/saving/library";

export interface ImportReport {
  summary: string;
  problems: string[];
}

interface Importer {
  isBusy: boolean;
  report?: ImportReport;
  dismiss(): void;
  importChosen(files: ChosenFile[]): Promise<void>;
}

/** A clean import opens its first notebook. Any other stays on the page, to say what happened. */
export function useImport(onImported: () => void): Importer {
  const router = useRouter();
  const [isBusy, setBusy] = useState(false);
  const [report, setReport] = useState<ImportReport>();

  async function importChosen(files: ChosenFile[]): Promise<void> {
    setBusy(true);
    setReport(undefined);
    try {
      const { importFiles } = await import("@/lib/notebook/importing/import-files");
      const { notebooks, dataFiles, problems } = await importFiles(files, await notebookLibrary());
      if (notebooks.length > 0 && problems.length === 0) {
        return router.push(notebookHref(notebooks[0].id) + (notebooks.length > 1 ? "&panel=notebooks" : ""));
      }
      setReport({ summary: summarise(notebooks.length, dataFiles.length), problems });
    } catch (error) {
      setReport({ summary: "The import did not finish.", problems: [messageOf(error)] });
    }
    onImported();
    setBusy(false);
  }

  return { isBusy, report, dismiss: () => setReport(undefined), importChosen };
}

function summarise(notebooks: number, dataFiles: number): string {
  const data = countOf(dataFiles, "data file");
  if (notebooks > 0) return `Imported ${countOf(notebooks, "notebook")}${dataFiles > 0 ? ` and ${data}` : ""}.`;
  const formats = "Notebooks are `.py`, `.sql`, `.ipynb` or `.dbc` files.";
  if (dataFiles === 0) return "Nothing was imported.";
  return `There was no notebook to import. ${formats} Your notebooks will find the ${data} under \`/Workspace\`.`;
}
