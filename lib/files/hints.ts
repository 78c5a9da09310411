/** `schemaHints`: types that replace inferred ones, or add columns that the files lack so far. */
import { sparkError } from "@/lib/common/errors";
import { parseDataType, parseName } from "@/lib/sql/parser/parse";
import { arrayOf, asNullable, field, mapOf, sameName, STRING, structOf } from "@/lib/sql/types/data-type";
import type { DataType, StructType } from "@/lib/sql/types/data-type";

export interface Hint {
  /** `element` steps into an array, and `key` or `value` into a map. */
  path: string[];
  type: DataType;
}

const PATH_THEN_TYPE = /^\s*((?:`(?:[^`]|``)*`|[^\s`:])+)[\s:]+(\S.*)$/s;

export function parseHints(text: string): Hint[] {
  if (text.trim() === "") return [];
  return splitAtCommas(text).map((hint) => {
    const [, path, type] = PATH_THEN_TYPE.exec(hint) ?? [];
    if (path !== undefined) return { path: parseName(path), type: asNullable(parseDataType(type)) };
    throw sparkError(
      "PARSE_SYNTAX_ERROR",
      `Syntax error in the schema hint '${hint.trim()}': expected a column and its type.`,
      {
        exception: "ParseException",
        sqlState: "42601",
      },
    );
  });
}

function splitAtCommas(text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [piece] of text.matchAll(/`[^`]*`|./gs)) {
    if (piece === "<" || piece === "(") depth++;
    if (piece === ">" || piece === ")") depth--;
    if (piece === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += piece;
  }
  return parts;
}

export function applyHints(schema: StructType, hints: Hint[]): StructType {
  return hints.reduce((struct, { path, type }) => withField(struct, path, type), schema);
}

function withField({ fields }: StructType, [name, ...rest]: string[], hinted: DataType): StructType {
  const index = fields.findIndex((each) => sameName(each.name, name));
  const changed = field(name, withType(fields[index]?.type, rest, hinted));
  return structOf(index < 0 ? [...fields, changed] : fields.with(index, changed));
}

function withType(type: DataType | undefined, path: string[], hinted: DataType): DataType {
  if (path.length === 0) return hinted;
  if (type?.kind === "struct") return withField(type, path, hinted);
  const [step, rest] = [path[0].toLowerCase(), path.slice(1)];
  if (step === "element") return arrayOf(withType(type?.kind === "array" ? type.element : undefined, rest, hinted));
  const map = type?.kind === "map" ? type : undefined;
  if (step === "key") return mapOf(withType(map?.key, rest, hinted), map?.value ?? STRING);
  if (step === "value") return mapOf(map?.key ?? STRING, withType(map?.value, rest, hinted));
  return withField(structOf([]), path, hinted);
}

/** Every column as STRING, except that a value keeps its structure as far as a hint reaches into it. */
export function asStrings(schema: StructType, hints: Hint[]): StructType {
  const below = (paths: string[][], name: string) =>
    paths.filter((path) => path.length > 1 && sameName(path[0], name)).map((path) => path.slice(1));
  const flatten = (type: DataType, paths: string[][]): DataType => {
    if (paths.length === 0) return STRING;
    if (type.kind === "array") return arrayOf(flatten(type.element, below(paths, "element")));
    return type.kind === "struct" ? flattenFields(type, paths) : STRING;
  };
  const flattenFields = ({ fields }: StructType, paths: string[][]) =>
    structOf(fields.map(({ name, type }) => field(name, flatten(type, below(paths, name)))));
  return flattenFields(
    schema,
    hints.map(({ path }) => path),
  );
}
