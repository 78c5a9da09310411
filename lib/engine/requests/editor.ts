/** What completion and hover help know about functions and tables. */
import { isDeltaEntry, readEntry } from "@/lib/catalog/entries";
import { listEverywhere } from "@/lib/catalog/listing";
import { openLog } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { allFunctions, namesOf } from "@/lib/sql/functions/registry";
import { parseSignature } from "@/lib/sql/functions/signature";
import type { Field } from "@/lib/sql/types/data-type";
import { quoteIfNeeded, simpleString } from "@/lib/sql/types/text";

export interface FunctionHelp {
  name: string;
  signature: string;
  help: string;
  isSqlOnly: boolean;
}

export interface TableOutline {
  /** The shortest name that finds it from the current schema, and then its full name. */
  names: string[];
  columns: { name: string; type: string }[];
}

function describeFunctions(): FunctionHelp[] {
  const called = allFunctions().filter(({ family }) => family !== "operator");
  return called.flatMap((definition) => {
    const parameters = parseSignature(definition.signature).map(({ name, isOptional, isRest }) =>
      isRest ? `${name}…` : isOptional ? `[${name}]` : name,
    );
    return namesOf(definition).map((name) => ({
      name,
      signature: `${name}(${parameters.join(", ")})`,
      help: definition.help,
      isSqlOnly: definition.sqlOnly ?? false,
    }));
  });
}

async function outlineTables(context: Context): Promise<TableOutline[]> {
  const { catalog, schema, temporaryViews } = context.session;
  const outlines: TableOutline[] = Object.keys(temporaryViews).map((name) => ({ names: [name], columns: [] }));
  for (const name of listEverywhere(context.files, "tables")) {
    const implied = name[0] !== catalog ? 0 : name[1] !== schema ? 1 : 2;
    const names = [name.slice(implied), name].map((parts) => parts.map(quoteIfNeeded).join("."));
    const fields = await storedFields(context, name);
    outlines.push({ names, columns: fields.map((field) => ({ name: field.name, type: simpleString(field.type) })) });
  }
  return outlines;
}

/** A view's columns are known only by running its query, which typing should not set off. */
async function storedFields(context: Context, name: string[]): Promise<Field[]> {
  const entry = await readEntry(context.files, "tables", name);
  if (entry?.kind === "files") return entry.schema.fields;
  return entry && isDeltaEntry(entry) ? ((await openLog(context, entry.path)).latest?.schema.fields ?? []) : [];
}

export const editorRequests = { describeFunctions, outlineTables };
