/** Colours code that no live editor holds: cells at rest, and code in Markdown. */
import hljs from "highlight.js/lib/core";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import sql from "highlight.js/lib/languages/sql";

hljs.registerLanguage("python", python);
hljs.registerLanguage("sql", sql);
hljs.registerLanguage("json", json);
hljs.registerLanguage("plain", () => ({ contains: [] }));

/** Longer text is left plain, so that typing in it stays quick. */
const MAX_CHARACTERS = 30_000;

/** `code` as HTML, with all of its own characters escaped. */
export function highlight(code: string, language = "plain"): string {
  const isColoured = code.length <= MAX_CHARACTERS && hljs.getLanguage(language) !== undefined;
  return hljs.highlight(code, { language: isColoured ? language : "plain", ignoreIllegals: true }).value;
}

/** The same, as one piece of HTML for each line. A span that crosses a line's end is closed and opened again. */
export function highlightLines(code: string, language?: string): string[] {
  const open: string[] = [];
  return highlight(code, language)
    .split("\n")
    .map((line) => {
      const reopened = open.join("");
      for (const [tag] of line.matchAll(/<[^>]+>/g)) {
        if (tag === "</span>") open.pop();
        else open.push(tag);
      }
      return reopened + line + "</span>".repeat(open.length);
    });
}
