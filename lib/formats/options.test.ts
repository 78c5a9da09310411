import { expect, test } from "vitest";
import { checkOptions, OPTIONS, OptionSet, type Scope } from "./options";

test("keys match in any case and by alias, and choices come back as the table spells them", () => {
  const options = new OptionSet({ DELIMITER: ";", Mode: "failfast", header: "TRUE" }, ["csv"]);
  expect([options.text("sep"), options.text("mode"), options.flag("header")]).toEqual([";", "FAILFAST", true]);
  expect([options.has("quote"), options.text("quote"), options.integer("skipRows")]).toEqual([false, '"', 0]);
});

test("no scope has two options with one key", () => {
  const keys = OPTIONS.flatMap(({ name, aliases = [], scopes }) =>
    scopes.flatMap((scope) => [name, ...aliases].map((key) => `${scope} ${key.toLowerCase()}`)),
  );
  expect(keys.filter((key, i) => keys.indexOf(key) !== i)).toEqual([]);
});

test.each<[string, Scope[], string]>([
  ["inferShema", ["csv"], "Did you mean `inferSchema`?"],
  ["maxFilesPerTrigger", ["csv", "cloudFiles"], "`cloudFiles.maxFilesPerTrigger`"],
  ["checkpointLocation", ["csv", "cloudFiles"], "a writer's option"],
  ["cloudFiles.schemaLocation", ["streamWriter", "deltaWriter"], "a reader's option"],
  ["inferSchema", ["csv", "cloudFiles"], "`cloudFiles.inferColumnTypes`"],
  ["mergeSchema", ["json", "cloudFiles"], "`.writeStream`"],
  ["header", ["json"], "another format"],
  ["header", ["copy"], "`FORMAT_OPTIONS`"],
  ["force", ["csv"], "`COPY_OPTIONS`"],
])("%s among %j is ignored with a note", (key, scopes, advice) => {
  const notes: string[] = [];
  checkOptions({ note: ({ text }) => notes.push(text) }, { [key]: "true" }, scopes);
  expect(notes).toEqual([expect.stringContaining(advice)]);
});
