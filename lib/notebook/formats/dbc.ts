/** Databricks archives: a zip of a manifest and one JSON file for each notebook. */
import { zipSync } from "fflate";
import * as z from "zod/mini";
import type { Json } from "@/lib/common/json";
import { encodeText } from "@/lib/common/text";
import { newCell } from "../cells";
import type { Notebook } from "../notebook";
import { parseJsonFile, toLanguage } from "./json-file";
import { parseWidgets, printWidgets } from "./saved-widgets";
import { withPlainNewlines, type NotebookContent } from "./source";

export const DBC_MANIFEST = "manifest.mf";

const StoredNotebook = z.object({
  language: z.string(),
  inputWidgets: z.optional(z.unknown()),
  commands: z.array(z.object({ position: z.number(), command: z.string(), commandTitle: z.nullish(z.string()) })),
});

export function parseDbcNotebook(text: string): NotebookContent {
  const { language, commands, inputWidgets } = parseJsonFile(
    text,
    StoredNotebook,
    "a notebook of a Databricks archive",
  );
  const cells = commands
    .toSorted((a, b) => a.position - b.position)
    .map(({ command, commandTitle }) => newCell(withPlainNewlines(command), commandTitle ?? undefined));
  return { language: toLanguage(language), cells, widgets: parseWidgets(inputWidgets) };
}

export function printDbc({ name, language, cells, widgets }: Notebook, fileName: string): Uint8Array {
  const commands = cells.map(({ source, title = "" }, index) => ({
    version: "CommandV1",
    origId: index + 2,
    guid: crypto.randomUUID(),
    nuid: crypto.randomUUID(),
    subtype: "command",
    commandType: "auto",
    position: index + 1,
    command: source,
    state: "finished",
    results: null,
    commandTitle: title,
    showCommandTitle: title !== "",
  }));
  const file = (json: Record<string, Json>): Uint8Array =>
    encodeText(JSON.stringify({ guid: crypto.randomUUID(), ...json }));
  return zipSync({
    [DBC_MANIFEST]: file({ version: "Manifest", origId: -1, name: DBC_MANIFEST }),
    [`${fileName}.${language}`]: file({
      version: "NotebookV1",
      origId: 1,
      name,
      language,
      commands,
      dashboards: [],
      globalVars: {},
      inputWidgets: printWidgets(widgets),
    }),
  });
}
