/**
 * Spark reserves no word, so keywords have no patterns: every word is lexed alike, and
 * then takes its keyword's token type if some choice in the grammar starts with it.
 */
import { createToken, EOF, Lexer, type IToken, type TokenType } from "chevrotain";
import type { Position } from "@/lib/common/errors";
import { parseError } from "./errors";

/** Comments nest. `/*+` opens hints instead. */
function matchBlockComment(text: string, start: number): [string] | null {
  if (!text.startsWith("/*", start) || text.startsWith("/*+", start)) return null;
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let open = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    open += mark[0] === "/*" ? 1 : -1;
    if (open === 0) return [text.slice(start, marks.lastIndex)];
  }
  throw parseError(
    "UNCLOSED_BRACKETED_COMMENT",
    "Found an unclosed bracketed comment. Please, append */ at the end of the comment.",
    "42601",
  );
}

const Space = createToken({ name: "Space", pattern: /\s+/, group: Lexer.SKIPPED, line_breaks: true });
const LineComment = createToken({ name: "LineComment", pattern: /--.*/, group: Lexer.SKIPPED, line_breaks: false });
const BlockComment = createToken({
  name: "BlockComment",
  pattern: matchBlockComment,
  start_chars_hint: ["/"],
  group: Lexer.SKIPPED,
  line_breaks: true,
});
export const Text = createToken({
  name: "Text",
  pattern: /[rR]'[^']*'|[rR]"[^"]*"|'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'|"[^"\\]*(?:(?:\\[^]|"")[^"\\]*)*"/,
  line_breaks: true,
});
export const Backquoted = createToken({ name: "Backquoted", pattern: /`[^`]*(?:``[^`]*)*`/, line_breaks: true });
export const Word = createToken({ name: "Word", pattern: /[\w\u00c0-\u1fff\u3040-\ud7ff]+/, line_breaks: false });
export const Numeral = createToken({
  name: "Numeral",
  pattern: /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?(?:bd|[lsydf])?(?!\w)/i,
  line_breaks: false,
});
/** `>` stays single, since `>>` may close two types. Any stray character lands here too. */
const Sign = createToken({
  name: "Sign",
  pattern: /<=>|<>|<=|>=|!=|!>|!<|==|=>|->|::|\|\||\|>|<<|\/\*\+|\*\/(?!\*)|\S/,
  line_breaks: false,
});

export const VOCABULARY = [Space, LineComment, BlockComment, Text, Backquoted, Numeral, Word, Sign];

const keywords = new Map<string, TokenType>();

/** The token type of a word or sign that starts a choice. */
export function keyword(text: string): TokenType {
  const type = keywords.get(text) ?? createToken({ name: text, categories: /^\w/.test(text) ? Word : Sign });
  keywords.set(text, type);
  return type;
}

export interface Lexed {
  /** The `payload` of a word or a sign is its upper-case text. */
  tokens: IToken[];
  /** From the index of each `(` to the index of its `)`. */
  closers: Map<number, number>;
}

let lexer: Lexer | undefined;

export function tokenize(text: string): Lexed {
  lexer ??= new Lexer(VOCABULARY, { positionTracking: "onlyStart", skipValidations: true, safeMode: true });
  const { tokens } = lexer.tokenize(text);
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (token.tokenType !== Word && token.tokenType !== Sign) return;
    token.payload = token.image.toUpperCase();
    const type = keywords.get(token.payload);
    if (type?.tokenTypeIdx) Object.assign(token, { tokenType: type, tokenTypeIdx: type.tokenTypeIdx });
    if (token.image === "(") open.push(index);
    if (token.image === ")") closers.set(open.pop() ?? -1, index);
  });
  return { tokens, closers };
}

export function positionOf(token: IToken, text: string): Position {
  if (token.tokenType !== EOF) return { line: token.startLine ?? 1, column: (token.startColumn ?? 1) - 1 };
  const lines = text.trimEnd().split("\n");
  return { line: lines.length, column: lines[lines.length - 1].length };
}

export const endOf = (token: IToken): number => token.startOffset + token.image.length;
