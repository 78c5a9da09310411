import { READER_SCOPES } from "@/lib/formats/options/definition";
import {
  columnNames,
  functionNames,
  isPath,
  NOTHING,
  optionKeys,
  optionValues,
  paths,
  plain,
  tableNames,
  type Knowledge,
  type Suggestions,
} from "./knowledge";
import { openBracketBefore, scan, wordBefore } from "./scan";

const KEYWORDS = `SELECT, DISTINCT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT, JOIN, LEFT JOIN, UNION ALL, WITH,
  CASE, WHEN, THEN, ELSE, IS NULL, IS NOT NULL, CREATE TABLE, CREATE SCHEMA, CREATE VOLUME, CREATE OR REPLACE,
  CREATE OR REFRESH STREAMING TABLE, IF NOT EXISTS, DROP TABLE, INSERT INTO, VALUES, UPDATE, DELETE FROM, MERGE INTO,
  USING, WHEN MATCHED, WHEN NOT MATCHED, COPY INTO, FILEFORMAT, FORMAT_OPTIONS, COPY_OPTIONS, STREAM, read_files,
  cloud_files_state, DESCRIBE HISTORY, DESCRIBE DETAIL, DESCRIBE TABLE, SHOW TABLES, SHOW VOLUMES, LIST, VERSION AS OF,
  RESTORE TABLE, OPTIMIZE, VACUUM`.split(/,\s+/);

const TAKES_OPTIONS = /^(read_files|format_options|copy_options|options)$/i;
const BEFORE_TABLE = /\b(from|join|into|update|table|history|detail|describe|using|optimize|vacuum|exists)\s+$/i;
const OPTION_SCOPES = [...READER_SCOPES, "copy"] as const;

/** `before` is the SQL up to the cursor, and `whole` all of the cell. */
export async function suggestSql(before: string, whole: string, knowledge: Knowledge): Promise<Suggestions> {
  const { code, stringStart, endsInComment } = scan(before, "sql");
  if (endsInComment) return NOTHING;
  const call = wordBefore(code, code.slice(0, Math.max(0, openBracketBefore(code, code.length))).trimEnd().length);
  const isInOptions = TAKES_OPTIONS.test(call);

  if (stringStart !== undefined) {
    const text = before.slice(stringStart);
    if (isPath(text)) return paths(text, knowledge);
    if (!isInOptions) return NOTHING;
    const key = /([\w.]+)['"`]?\s*=>?\s*.$/.exec(before.slice(0, stringStart))?.[1];
    return { typed: text.length, items: key ? optionValues(key, OPTION_SCOPES) : optionKeys(OPTION_SCOPES) };
  }

  const name = /[\w.]*$/.exec(code.slice(-500))?.[0] ?? "";
  if (isInOptions) {
    const items = optionKeys(OPTION_SCOPES).map((key) => ({ ...key, label: key.label.replace("cloudFiles.", "") }));
    return { typed: name.length, items };
  }
  const tables = await knowledge.tables();
  if (BEFORE_TABLE.test(code.slice(0, code.length - name.length))) {
    return { typed: name.length, items: [...tableNames(tables), ...plain("keyword", ["read_files", "STREAM"])] };
  }
  const columns = columnNames(tables, whole);
  if (name.startsWith("_metadata.")) return { typed: name.length, items: columns };
  const typed = wordBefore(code, code.length).length;
  if (name.includes(".")) return { typed, items: columns };
  return { typed, items: [...columns, ...plain("keyword", KEYWORDS), ...functionNames(await knowledge.functions())] };
}
