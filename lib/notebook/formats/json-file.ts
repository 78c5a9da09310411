import type * as z from "zod/mini";
import { messageOf } from "@/lib/common/errors";
import type { Language } from "@/lib/kernel/kernel";
import { withPlainNewlines } from "./source";

/** Reads JSON of a known shape. `format` names it in the message for anything else. */
export function parseJsonFile<T>(text: string, shape: z.ZodMiniType<T>, format: string): T {
  let json: unknown;
  try {
    json = JSON.parse(withPlainNewlines(text));
  } catch (error) {
    throw new Error(`It is not ${format}: its JSON is damaged (${messageOf(error)}).`, { cause: error });
  }
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Error(
    `It is not ${format}: \`${parsed.error.issues[0].path.join(".") || "the top level"}\` is missing or wrong.`,
  );
}

export function toLanguage(name: string): Language {
  const lower = name.toLowerCase();
  if (lower === "sql") return "sql";
  if (/^(i?python\d?|pyspark)$/.test(lower)) return "python";
  throw new Error(`Its language is ${name}. Bronze Lab runs Python and SQL notebooks.`);
}
