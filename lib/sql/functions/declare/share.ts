/**
 * Lets SQL use a value many times but compute it once. Pasting an argument twice would run
 * `rand()` twice, and double the text at every level of nested calls.
 */
import type { Emitter } from "../definition";

export type Namer = Pick<Emitter, "freshName">;

const STRING_LITERAL = /'[^']*'/g;
/** A call other than a cast or a field access, a subquery, or the mark of a value that an outer `share` holds. */
const DOES_WORK = /(?<!\bCAST|\bstruct_extract)(?<=\w)\(|\bSELECT\b|\0/;
const MAX_PASTED_LENGTH = 100;

const withoutStrings = (sql: string): string => sql.replace(STRING_LITERAL, "''");

function isCheap(sql: string): boolean {
  const code = withoutStrings(sql);
  return code.length <= MAX_PASTED_LENGTH && !DOES_WORK.test(code);
}

export function share(emit: Namer, values: string[], body: (...values: string[]) => string): string {
  if (values.every(isCheap)) return body(...values);
  const name = emit.freshName();
  const marks = values.map((value, i) => (isCheap(value) ? value : `\0${name}.${i}\0`));
  const pieces = body(...marks).split(new RegExp(`\0${name}\\.(\\d+)\0`));
  const uses = pieces.filter((_, i) => i % 2 === 1).map(Number);
  const isRepeated = (i: number): boolean => uses.indexOf(i) !== uses.lastIndexOf(i);
  // DuckDB allows no subquery inside a lambda, and would compute any other value there once for each element.
  const hasLambda = uses.some(isRepeated) || pieces.some((piece) => piece.includes("lambda "));
  const isSubquery = (i: number): boolean => /\bSELECT\b/.test(withoutStrings(values[i]));
  const bound = [...new Set(uses)].filter((i) => isRepeated(i) || (hasLambda && isSubquery(i)));
  const reference = (i: number): string => {
    if (!bound.includes(i)) return values[i];
    return bound.length === 1 ? name : `struct_extract(${name}, 'v${i}')`;
  };
  const text = pieces.map((piece, i) => (i % 2 === 0 ? piece : reference(Number(piece)))).join("");
  if (bound.length === 0) return text;
  const held = bound.length === 1 ? values[bound[0]] : `{${bound.map((i) => `v${i}: ${values[i]}`).join(", ")}}`;
  return `list_transform([${held}], lambda ${name}: ${text})[1]`;
}
