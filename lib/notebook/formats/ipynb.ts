/** Jupyter notebooks as Databricks exports them: real Markdown cells, and other magics kept in the code. */
import * as z from "zod/mini";
import type { Json } from "@/lib/common/json";
import type { Language } from "@/lib/kernel/kernel";
import { withoutMagic } from "@/lib/kernel/magic";
import { cellKind, newCell } from "../cells";
import type { Cell, Notebook } from "../notebook";
import { addOutput } from "../outputs";
import { Lines, parseOutput, printOutput, toLines } from "./ipynb-outputs";
import { parseJsonFile, toLanguage } from "./json-file";
import { parseWidgets, printWidgets } from "./saved-widgets";
import { withPlainNewlines, type NotebookContent } from "./source";

const DATABRICKS_NOTEBOOK = "application/vnd.databricks.v1+notebook";
const DATABRICKS_CELL = "application/vnd.databricks.v1+cell";
const OURS = "bronze_lab";
const MARKDOWN_MAGIC = "%md\n";

const StoredCell = z.object({
  cell_type: z.string(),
  source: Lines,
  /** Damaged outputs are no reason to refuse the code that made them. */
  outputs: z.catch(z.array(z.unknown()), []),
  metadata: z.optional(
    z.object({
      [DATABRICKS_CELL]: z.optional(z.object({ title: z.nullish(z.string()) })),
      [OURS]: z.optional(z.object({ magic: z.string().check(z.regex(/^\s*%md(-sandbox)?\s*$/)) })),
    }),
  ),
});

const StoredNotebook = z.object({
  cells: z.array(StoredCell),
  metadata: z.optional(
    z.object({
      [DATABRICKS_NOTEBOOK]: z.optional(
        z.object({ language: z.nullish(z.string()), widgets: z.optional(z.unknown()) }),
      ),
      [OURS]: z.optional(z.object({ compute: z.enum(["classic", "serverless"]) })),
      language_info: z.optional(z.object({ name: z.nullish(z.string()) })),
    }),
  ),
});

export function parseIpynb(text: string): NotebookContent {
  const { cells, metadata } = parseJsonFile(text, StoredNotebook, "a Jupyter notebook of version 4");
  return {
    language: toLanguage(metadata?.[DATABRICKS_NOTEBOOK]?.language || metadata?.language_info?.name || "python"),
    compute: metadata?.[OURS]?.compute,
    widgets: parseWidgets(metadata?.[DATABRICKS_NOTEBOOK]?.widgets),
    cells: cells.map(parseCell),
  };
}

function parseCell({ cell_type, source, outputs, metadata }: z.infer<typeof StoredCell>): Cell {
  const magic = cell_type === "code" ? "" : (metadata?.[OURS]?.magic ?? MARKDOWN_MAGIC);
  const cell = newCell(magic + withPlainNewlines(source), metadata?.[DATABRICKS_CELL]?.title ?? undefined);
  return { ...cell, outputs: outputs.flatMap(parseOutput).reduce(addOutput, []) };
}

export function printIpynb({ name, language, compute, cells, widgets }: Notebook): string {
  const metadata = {
    [DATABRICKS_NOTEBOOK]: {
      dashboards: [],
      language,
      notebookMetadata: { pythonIndentUnit: 4 },
      notebookName: name,
      widgets: printWidgets(widgets),
    },
    [OURS]: { compute },
    language_info: { name: language },
  };
  const printed = cells.map((cell) => printCell(cell, language));
  return `${JSON.stringify({ cells: printed, metadata, nbformat: 4, nbformat_minor: 0 }, null, 1)}\n`;
}

function printCell({ source, title = "", outputs }: Cell, language: Language): Json {
  const databricks = { cellMetadata: {}, inputWidgets: {}, nuid: crypto.randomUUID(), showTitle: title !== "", title };
  const metadata = { [DATABRICKS_CELL]: databricks };
  if (cellKind(source, language) !== "markdown") {
    const printed = outputs.flatMap(printOutput);
    return { cell_type: "code", execution_count: 0, metadata, outputs: printed, source: toLines(source) };
  }
  const text = withoutMagic(source);
  const magic = source.slice(0, source.length - text.length);
  return {
    cell_type: "markdown",
    metadata: magic === MARKDOWN_MAGIC ? metadata : { ...metadata, [OURS]: { magic } },
    source: toLines(text),
  };
}
