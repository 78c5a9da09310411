/**
 * Directives are `@name argument` lines, each with an optional indented body, inside an HTML
 * comment in a text cell. Databricks shows nothing for such a comment.
 */
import { nearMiss } from "@/lib/common/suggest";

const DIRECTIVE_NAMES = [
  ...["lesson", "id", "compute", "table", "volume", "file"],
  ...["check", "if", "predict", "choices", "why", "hint", "teacher", "practice"],
  ...["definition", "exercise", "solution", "wrong"],
] as const;

export interface Directive {
  name: (typeof DIRECTIVE_NAMES)[number];
  argument: string;
  /** The lines below, without their indent. */
  body: string;
  line: number;
}

export class LessonError extends Error {
  constructor(
    readonly line: number,
    readonly problem: string,
  ) {
    super(`Line ${line}: ${problem}`);
  }
}

const BLOCK = /^[ \t]*<!--(?=\s*@)([^]*?)(-->|(?![^]))/gm;

const newlinesIn = (text: string): number => text.split("\n").length - 1;

/** The directives in a text cell that begins on `firstLine` of the file. */
export function readDirectives(source: string, firstLine: number): Directive[] {
  return [...source.matchAll(BLOCK)].flatMap(({ 1: block, 2: end, index }) => {
    const line = firstLine + newlinesIn(source.slice(0, index));
    if (!end) throw new LessonError(line, "This comment is not closed with --> in the same cell.");
    return readBlock(block.replace(/^[ \t]+/, ""), line);
  });
}

/** `source` with each block of directives replaced by whichever directives `rewrite` keeps. */
export function rewriteDirectives(source: string, rewrite: (directives: Directive[]) => Directive[]): string {
  return source.replace(BLOCK, (block) => printBlock(rewrite(readDirectives(block, 1)))).trimEnd();
}

function readBlock(block: string, firstLine: number): Directive[] {
  const directives: (Omit<Directive, "body"> & { lines: string[] })[] = [];
  for (const [offset, text] of block.split("\n").entries()) {
    const line = firstLine + offset;
    const current = directives.at(-1);
    if (text.startsWith("@") || (!current && text.trim())) directives.push({ ...readHeading(text, line), lines: [] });
    else if (/^\S/.test(text)) throw new LessonError(line, "Start this line with a directive, or indent it.");
    else current?.lines.push(text);
  }
  return directives.map(({ lines, ...directive }) => ({ ...directive, body: dedent(lines) }));
}

function readHeading(text: string, line: number): Omit<Directive, "body"> {
  const [word] = text.trim().split(/\s/, 1);
  const name = DIRECTIVE_NAMES.find((each) => `@${each}` === word);
  if (name) return { name, argument: text.trim().slice(word.length).trim(), line };
  const meant = nearMiss(word.slice(1), DIRECTIVE_NAMES);
  throw new LessonError(line, `There is no directive ${word}.${meant ? ` Did you mean @${meant}?` : ""}`);
}

function dedent(lines: string[]): string {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const indent = indents.reduce((least, each) => Math.min(least, each), Infinity);
  const text = lines.map((line) => line.slice(indent)).join("\n");
  return text.replace(/^\n+/, "").trimEnd();
}

function printBlock(directives: Directive[]): string {
  const lines = directives.flatMap(({ name, argument, body }) => [
    `@${name} ${argument}`.trim(),
    ...(body ? body.split("\n").map((line) => line && `  ${line}`) : []),
  ]);
  if (lines.length === 0) return "";
  return lines.length === 1 ? `<!-- ${lines[0]} -->` : ["<!--", ...lines, "-->"].join("\n");
}
