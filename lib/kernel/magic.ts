import type { Language } from "./kernel";

const MAGIC = /^\s*%([\w-]+)[ \t]*\n?/;

export const magicOf = (source: string): string | undefined => MAGIC.exec(source)?.[1];
export const withoutMagic = (source: string): string => source.replace(MAGIC, "");

/**
 * A cell's magic (its notebook's language when it has none) and the code that it governs.
 * The magic is blanked out of `body`, so lines and columns count as they do in the cell.
 */
export function splitMagic(source: string, language: Language): { magic: string; body: string } {
  const match = MAGIC.exec(source);
  if (!match) return { magic: language, body: source };
  return { magic: match[1].toLowerCase(), body: match[0].replace(/[^\n]/g, " ") + source.slice(match[0].length) };
}
