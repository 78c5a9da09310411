/** Just enough reading of unfinished code to tell what belongs at the cursor. */
import type { Language } from "@/lib/kernel/kernel";

export interface Scan {
  /** The text with the insides of strings and comments blanked, so that brackets and dots in it are real. */
  code: string;
  /** Where the contents of an unclosed string begin. */
  stringStart?: number;
  endsInComment: boolean;
}

const PIECES: Record<Language, RegExp> = {
  python: /#.*|("""|''')(?:\\[^]|[^])*?(\1|$)|(["'])(?:\\.|[^\n])*?(\3|(?=\n)|$)/g,
  sql: /--.*|(\/\*)[^]*?(\*\/|$)|(["'`])(?:\\[^]|[^])*?(\3|$)/g,
};

export function scan(text: string, language: Language): Scan {
  const result: Scan = { code: "", endsInComment: false };
  result.code = text.replace(
    PIECES[language],
    (piece: string, ...groups: [string?, string?, string?, string?, number?]) => {
      const [longOpening, longClosing, opening, closing, offset = 0] = groups;
      const quote = longOpening === "/*" ? undefined : (longOpening ?? opening);
      if (offset + piece.length === text.length && !(longClosing || closing)) {
        if (quote) result.stringStart = offset + quote.length;
        else result.endsInComment = true;
      }
      return (quote ? '"' : " ").padEnd(piece.length);
    },
  );
  return result;
}

/** The position of the bracket that is still open at `end`, or -1. */
export function openBracketBefore(code: string, end: number): number {
  let depth = 0;
  for (let at = end - 1; at >= 0; at--) {
    if (")]}".includes(code[at])) depth++;
    else if ("([{".includes(code[at]) && depth-- === 0) return at;
  }
  return -1;
}

export function wordBefore(code: string, end: number): string {
  let start = end;
  while (start > 0 && /\w/.test(code[start - 1])) start--;
  return code.slice(start, end);
}

function skipSpace(code: string, end: number): number {
  while (end > 0 && /[\s\\]/.test(code[end - 1])) end--;
  return end;
}

/** The names in the chain that ends at `end`: `spark.read.format("csv")` gives spark, read and format. */
export function chainBefore(code: string, end: number): string[] {
  const names: string[] = [];
  for (let at = skipSpace(code, end); ; at = skipSpace(code, at - 1)) {
    if (code[at - 1] === ")") {
      const open = openBracketBefore(code, at - 1);
      if (open < 0) return [];
      // Brackets that belong to no call hold a chain of their own.
      if (wordBefore(code, open) === "") return [...chainBefore(code, at - 1), ...names];
      at = open;
    }
    const name = wordBefore(code, at);
    if (name === "") return [];
    names.unshift(name);
    at = skipSpace(code, at - name.length);
    if (code[at - 1] !== ".") return names;
  }
}

/** Where the statement that includes `start` ends. */
export function statementEnd(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    if ("([{".includes(code[at])) depth++;
    else if (")]}".includes(code[at])) depth--;
    else if (code[at] === "\n" && depth <= 0 && code[at - 1] !== "\\") return at;
  }
  return code.length;
}
