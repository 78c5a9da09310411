/** Where an option counts. One reader or writer takes the options of several scopes. */
export type Scope = ReaderScope | WriterScope | "copy";

export const READER_SCOPES = [
  "files",
  "csv",
  "json",
  "text",
  "parquet",
  "binaryFile",
  "cloudFiles",
  "fileStream",
  "deltaReader",
  "deltaStream",
] as const;

export const WRITER_SCOPES = [
  "writer",
  "csvWriter",
  "jsonWriter",
  "textWriter",
  "parquetWriter",
  "deltaWriter",
  "streamWriter",
  "consoleWriter",
] as const;

type ReaderScope = (typeof READER_SCOPES)[number];
type WriterScope = (typeof WRITER_SCOPES)[number];

export interface OptionDefinition {
  name: string;
  aliases?: string[];
  scopes: Scope[];
  /** A list gives the allowed values, which match in any case. A `character` is one character, or none. */
  type: "boolean" | "integer" | "character" | "text" | string[];
  default?: string;
  help: string;
  /** Databricks has the option and we lack it, so any value but the default is refused. */
  isUnsupported?: boolean;
  /** Values that Databricks allows too, and we refuse. */
  lacks?: string[];
  /** Spark takes the default in place of a value that is not allowed. */
  isForgiving?: boolean;
}

export type OptionRow = [
  name: string,
  type: OptionDefinition["type"],
  defaultValue: string | undefined,
  help: string,
  extra?: Pick<OptionDefinition, "aliases" | "isUnsupported" | "isForgiving" | "lacks">,
];

export const UNSUPPORTED = { isUnsupported: true };

export function optionsFor(scopes: Scope[], rows: OptionRow[]): OptionDefinition[] {
  return rows.map(([name, type, defaultValue, help, extra]) => ({
    name,
    scopes,
    type,
    default: defaultValue,
    help,
    ...extra,
  }));
}
