import type { FileSelection } from "@/lib/files/listing";
import { selectFiles } from "@/lib/files/listing";
import type { ReadPlan } from "@/lib/files/read-plan";
import { OptionSet } from "@/lib/formats/options";
import type { Options } from "@/lib/sql/plan/relation";

export type EvolutionMode = "addNewColumns" | "addNewColumnsWithTypeWidening" | "rescue" | "failOnNewColumns" | "none";

/** A stream of files as `load()` settled it. The DataFrame keeps this for life, so it is JSON. */
export interface FileStream {
  kind: "cloudFiles" | "fileStream";
  /** A folder or a glob, in the store. */
  path: string;
  plan: ReadPlan;
  evolution: EvolutionMode;
  /** Where the schema is kept, when it was inferred. */
  schemaLocation?: string;
}

export const PREFIX = "cloudFiles.";

export const cloudFilesOptions = (options: Options): OptionSet =>
  new OptionSet(options, ["cloudFiles", "files", "csv", "json"]);

export function selectionOf(kind: FileStream["kind"], path: string, options: Options): FileSelection {
  if (kind === "fileStream") return selectFiles(path, options, { style: "batch" });
  return selectFiles(path, options, {
    style: "autoLoader",
    strictGlob: cloudFilesOptions(options).flag("cloudFiles.useStrictGlobber"),
  });
}

/** `options` with `name` set, in place of any other spelling of it. */
export function withOption(options: Options, name: string, value: string): Options {
  const others = Object.entries(options).filter(([key]) => key.toLowerCase() !== name.toLowerCase());
  return { ...Object.fromEntries(others), [name]: value };
}
