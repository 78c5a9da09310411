/** What completion needs from the workspace, and the suggestions that are made straight from it. */
import type { FunctionHelp, TableOutline } from "@/lib/engine/requests/editor";
import { FILE_FORMATS, OPTIONS, type OptionDefinition, type Scope } from "@/lib/formats/options";

export interface Knowledge {
  functions(): Promise<FunctionHelp[]>;
  tables(): Promise<TableOutline[]>;
  /** The names in a folder. A folder's name ends in a slash. */
  files(folder: string): Promise<string[]>;
}

export interface Suggestion {
  label: string;
  kind: "method" | "property" | "function" | "keyword" | "option" | "value" | "table" | "column" | "file" | "folder";
  /** A signature or a type. */
  detail?: string;
  help?: string;
}

export interface Suggestions {
  /** How many characters before the cursor a suggestion replaces. */
  typed: number;
  items: Suggestion[];
}

export const NOTHING: Suggestions = { typed: 0, items: [] };

const METADATA_FIELDS = ["file_path", "file_name", "file_size", "file_modification_time"];

export const plain = (kind: Suggestion["kind"], labels: readonly string[]): Suggestion[] =>
  labels.map((label) => ({ label, kind }));

function supportedOptions(scopes: readonly Scope[]): OptionDefinition[] {
  return OPTIONS.filter((option) => !option.isUnsupported && option.scopes.some((scope) => scopes.includes(scope)));
}

export function optionKeys(scopes: readonly Scope[]): Suggestion[] {
  return supportedOptions(scopes).map((option) => ({
    label: option.name,
    kind: "option",
    detail: option.default ? `default: ${option.default}` : undefined,
    help: option.help,
  }));
}

export function optionValues(key: string, scopes: readonly Scope[]): Suggestion[] {
  if (/^(cloudFiles\.)?format$/i.test(key)) return plain("value", FILE_FORMATS);
  const option = supportedOptions(scopes).find(({ name }) => name.toLowerCase() === key.toLowerCase());
  const values = option?.type === "boolean" ? ["true", "false"] : Array.isArray(option?.type) ? option.type : [];
  return values.map((label) => ({
    label,
    kind: "value",
    detail: label === option?.default ? "default" : undefined,
    help: option?.help,
  }));
}

export const isPath = (text: string): boolean => /^(dbfs:)?\/[^\n{]*$/.test(text);

export async function paths(text: string, knowledge: Knowledge): Promise<Suggestions> {
  const folder = text.slice(0, text.lastIndexOf("/") + 1);
  const names = await knowledge.files(folder);
  const items = names.map((label): Suggestion => ({ label, kind: label.endsWith("/") ? "folder" : "file" }));
  return { typed: text.length - folder.length, items };
}

/** Each table under its shortest name, and under its full one. */
export function tableNames(tables: TableOutline[]): Suggestion[] {
  return tables.flatMap(({ names, columns }) => {
    const help = columns.map(({ name, type }) => `\`${name}\` ${type}`).join(", ");
    return names.map((label): Suggestion => ({ label, kind: "table", detail: "table", help }));
  });
}

/** The columns of the tables that `text` names, or of all tables when it names none. */
export function columnNames(tables: TableOutline[], text: string): Suggestion[] {
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const named = tables.filter(({ names }) => words.has(names[0].split(".").at(-1) ?? ""));
  const columns = (named.length > 0 ? named : tables).flatMap((table) =>
    table.columns.map(({ name, type }): Suggestion => ({
      label: name,
      kind: "column",
      detail: type,
      help: `A column of \`${table.names[0]}\`.`,
    })),
  );
  const metadata = METADATA_FIELDS.map((name): Suggestion => ({
    label: `_metadata.${name}`,
    kind: "column",
    help: "About the file that the row was read from.",
  }));
  return [...columns, ...metadata];
}

export function functionNames(functions: FunctionHelp[]): Suggestion[] {
  return functions.map(({ name, signature, help }) => ({ label: name, kind: "function", detail: signature, help }));
}
