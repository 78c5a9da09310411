import { functionsReference } from "./functions";
import { optionsReference } from "./options";
import { pysparkReference } from "./pyspark";

export const GENERATED_PAGES: Record<string, () => string | Promise<string>> = {
  "docs/functions.md": functionsReference,
  "docs/auto-loader.md": optionsReference,
  "docs/pyspark.md": pysparkReference,
};
