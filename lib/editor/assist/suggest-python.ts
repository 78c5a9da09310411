import { FILE_FORMATS } from "@/lib/formats/options";
import { READER_SCOPES, WRITER_SCOPES, type Scope } from "@/lib/formats/options/definition";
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
  type Suggestion,
  type Suggestions,
} from "./knowledge";
import { nameOfMember, PYTHON_API, type ApiType } from "./python-api";
import { typeOfChain } from "./python-types";
import { chainBefore, openBracketBefore, scan, wordBefore } from "./scan";
import { suggestSql } from "./suggest-sql";

const STREAM_ONLY: Scope[] = ["cloudFiles", "fileStream", "deltaStream", "streamWriter"];
const forBatches = (scopes: readonly Scope[]): Scope[] => scopes.filter((scope) => !STREAM_ONLY.includes(scope));

const SCOPES: Partial<Record<ApiType, readonly Scope[]>> = {
  reader: forBatches(READER_SCOPES),
  streamReader: READER_SCOPES,
  writer: forBatches(WRITER_SCOPES),
  streamWriter: WRITER_SCOPES,
};

const CHOICES = new Map<string, readonly string[]>([
  ["format", ["cloudFiles", "delta", ...FILE_FORMATS]],
  ["outputMode", ["append", "complete", "update"]],
  ["mode", ["append", "overwrite", "ignore", "error"]],
]);

const TAKES_TABLE = ["table", "toTable", "saveAsTable", "insertInto", "tableExists", "forName"];
const TAKES_SQL = ["sql", "expr", "selectExpr", "filter", "where"];
const TAKES_COLUMNS: (ApiType | undefined)[] = ["dataFrame", "grouped", "functions"];

/** `before` is the notebook's Python up to the cursor, and `whole` all of the cell. */
export async function suggestPython(before: string, whole: string, knowledge: Knowledge): Promise<Suggestions> {
  const { code, stringStart, endsInComment } = scan(before, "python");
  if (endsInComment) return NOTHING;
  if (stringStart !== undefined) return suggestInString({ before, whole, code, stringStart }, knowledge);

  const typed = wordBefore(code, code.length).length;
  const start = code.length - typed;
  if (/pyspark\.sql\.functions import [\w, ]*$/.test(code.slice(-500))) {
    return { typed, items: await members("functions", knowledge) };
  }
  if (code[start - 1] === ".") {
    const type = typeOfChain(chainBefore(code, start - 1), code);
    return { typed, items: type ? await members(type, knowledge) : [] };
  }
  const imported = importedFunctions(code);
  const functions = imported.size > 0 ? await members("functions", knowledge) : [];
  const variables = [...code.matchAll(/^(?:def )?(\w+) *(?:=|\(.*:$)/gm)].map(([, name]) => name);
  const items = [
    ...(await members("global", knowledge)),
    ...functions.filter(({ label }) => imported.has("*") || imported.has(label)),
    ...plain("property", variables),
  ];
  return { typed, items };
}

function importedFunctions(code: string): Set<string> {
  const imports = [...code.matchAll(/pyspark\.sql\.functions import (\([^)]*\)|.*)/g)];
  return new Set(imports.flatMap(([, names]) => names.match(/\w+|\*/g) ?? []));
}

async function members(type: ApiType, knowledge: Knowledge): Promise<Suggestion[]> {
  const own = PYTHON_API[type].map((member): Suggestion => {
    const [detail, help] = member;
    return { label: nameOfMember(member), kind: detail.includes("(") ? "method" : "property", detail, help };
  });
  if (type !== "functions") return own;
  return [...own, ...functionNames((await knowledge.functions()).filter(({ isSqlOnly }) => !isSqlOnly))];
}

interface OpenString {
  before: string;
  whole: string;
  code: string;
  stringStart: number;
}

async function suggestInString(
  { before, whole, code, stringStart }: OpenString,
  knowledge: Knowledge,
): Promise<Suggestions> {
  const text = before.slice(stringStart);
  if (isPath(text)) return paths(text, knowledge);
  const bracket = openBracketBefore(code, stringStart);
  const chain = bracket < 0 ? [] : chainBefore(code, bracket);
  const method = chain.at(-1) ?? "";
  const receiver = typeOfChain(chain.slice(0, -1), code);
  const offer = (items: readonly Suggestion[]): Suggestions => ({ typed: text.length, items: [...items] });

  if (method === "option") {
    const scopes = (receiver && SCOPES[receiver]) ?? [...READER_SCOPES, ...WRITER_SCOPES];
    const key = /^\(\s*["']([^"']+)["']\s*,/.exec(before.slice(bracket, stringStart))?.[1];
    return offer(key ? optionValues(key, scopes) : optionKeys(scopes));
  }
  if (CHOICES.has(method)) return offer(plain("value", CHOICES.get(method) ?? []));
  if (TAKES_TABLE.includes(method)) return offer(tableNames(await knowledge.tables()));
  if (TAKES_SQL.includes(method)) return suggestSql(text, whole, knowledge);
  const takesColumns = method !== "lit" && (method === "col" || TAKES_COLUMNS.includes(receiver));
  return takesColumns ? offer(columnNames(await knowledge.tables(), whole)) : NOTHING;
}
