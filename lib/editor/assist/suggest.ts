/** Completion and hover help for a place in a cell. */
import type { EditorLanguage } from "../live-editor";
import { isPath, NOTHING, paths, type Knowledge, type Suggestion, type Suggestions } from "./knowledge";
import { suggestPython } from "./suggest-python";
import { suggestSql } from "./suggest-sql";

export interface Place {
  language: EditorLanguage;
  /** The Python of the cells above, whose variables this cell may use. */
  earlierCode: string;
  text: string;
  offset: number;
}

export async function suggest(place: Place, knowledge: Knowledge): Promise<Suggestions> {
  const { typed, items } = await candidates(place, knowledge);
  const firstOfEach = new Map(items.toReversed().map((item) => [item.label, item]));
  return { typed, items: items.filter((item) => firstOfEach.get(item.label) === item) };
}

async function candidates({ language, earlierCode, text, offset }: Place, knowledge: Knowledge): Promise<Suggestions> {
  const before = text.slice(0, offset);
  if (/^\s*%[\w-]*$/.test(before)) return NOTHING;
  if (language === "python") return suggestPython(`${earlierCode}\n${before}`, text, knowledge);
  if (language === "sql") return suggestSql(before, text, knowledge);
  const argument = before.split(/\s/).at(-1) ?? "";
  return language === "plain" && isPath(argument) ? paths(argument, knowledge) : NOTHING;
}

/** What the name at this place means: the suggestion that would have completed to it. */
export async function explain(place: Place, knowledge: Knowledge): Promise<Suggestion | undefined> {
  const rest = place.text.slice(place.offset);
  for (const name of [/^\w*/, /^[\w.]*/]) {
    const offset = place.offset + (name.exec(rest)?.[0].length ?? 0);
    const { typed, items } = await suggest({ ...place, offset }, knowledge);
    const word = place.text.slice(offset - typed, offset);
    const isCall = place.text[offset] === "(";
    const matches = items.filter(({ label, help }) => help && label.toLowerCase() === word.toLowerCase());
    const found = matches.find(({ kind }) => isCall || kind !== "function");
    if (found) return found;
  }
  return undefined;
}
