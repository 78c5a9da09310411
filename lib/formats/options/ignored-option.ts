import type { Note } from "@/lib/common/note";
import { nearMiss } from "@/lib/common/suggest";
import type { OptionSet } from "../options";
import { READER_SCOPES, WRITER_SCOPES, type OptionDefinition, type Scope } from "./definition";

const PREFIX = "cloudFiles.";

const spellings = ({ name, aliases = [] }: OptionDefinition): string[] => [name, ...aliases];

/** Why `key` does nothing on a reader or writer of these scopes, and what the user probably meant. */
export function explainIgnoredOption(key: string, scopes: readonly Scope[], table: OptionDefinition[]): string {
  const namesIn = (wanted: readonly Scope[]) =>
    table.filter((option) => option.scopes.some((scope) => wanted.includes(scope))).flatMap(spellings);
  const find = (name: string, wanted: readonly Scope[]) =>
    namesIn(wanted).find((each) => each.toLowerCase() === name.toLowerCase());
  const ignored = `Databricks ignores the option \`${key}\` here, without a word.`;
  const isWriter = WRITER_SCOPES.some((scope) => scopes.includes(scope));

  const prefixed = find(PREFIX + key, scopes);
  if (prefixed) return `${ignored} Auto Loader's options need their prefix: \`${prefixed}\`.`;
  const bare = key.toLowerCase().startsWith(PREFIX.toLowerCase()) && find(key.slice(PREFIX.length), scopes);
  if (bare) return `${ignored} Drop the prefix: \`${bare}\`.`;

  if (scopes.includes("copy") && find(key, READER_SCOPES)) return `${ignored} It belongs in \`FORMAT_OPTIONS\`.`;
  if (isWriter && (find(key, READER_SCOPES) || find(PREFIX + key, READER_SCOPES))) {
    return `${ignored} It is a reader's option: set it before \`.load()\`.`;
  }
  if (find(key, isWriter ? WRITER_SCOPES : READER_SCOPES)) {
    return `${ignored} It belongs to another format or another kind of ${isWriter ? "writer" : "reader"}.`;
  }
  if (find(key, WRITER_SCOPES)) {
    return `${ignored} It is a writer's option: set it after \`.write\` or \`.writeStream\`.`;
  }
  if (find(key, ["copy"])) return `${ignored} It belongs in the \`COPY_OPTIONS\` of COPY INTO.`;
  if (key.toLowerCase() === "schema") return `${ignored} Give a schema with \`.schema(…)\`.`;

  const meant = nearMiss(key, namesIn(scopes)) ?? nearMiss(PREFIX + key, namesIn(scopes));
  return meant ? `${ignored} Did you mean \`${meant}\`?` : `${ignored} There is no option of that name.`;
}

/** Options of `spark.read` that people carry over to Auto Loader, where they do nothing. */
export function idleOnAutoLoader(options: OptionSet): Note[] {
  const notes: Note[] = [];
  if (options.flag("inferSchema") && !options.has("cloudFiles.inferColumnTypes")) {
    const text = "Auto Loader ignores `inferSchema`. For real types, set `cloudFiles.inferColumnTypes` to `true`.";
    notes.push({ id: "option-ignored:inferschema", text });
  }
  if (options.flag("mergeSchema")) {
    const text =
      "On Auto Loader's reader `mergeSchema` does nothing. For the table to gain columns, set it after `.writeStream`.";
    notes.push({ id: "option-ignored:mergeschema", text });
  }
  return notes;
}
