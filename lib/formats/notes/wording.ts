const LONGEST = 60;

/** A file's own text, short and safe to stand between a note's backquotes. */
export function quoted(text: string): string {
  const plain = text.replaceAll("`", "'").replaceAll("\t", "\\t").replace(/\s/g, " ");
  return `\`${plain.length > LONGEST ? `${plain.slice(0, LONGEST)}…` : plain}\``;
}

export const quotedList = (texts: string[]): string => quoted(texts.join(", "));

/** How to set a reader's option, in words that suit Python and SQL alike. */
export const setOption = (name: string, value: string | number): string => `the option \`${name}\` to \`${value}\``;
