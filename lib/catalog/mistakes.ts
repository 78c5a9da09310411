/** Notes on why Delta refused a write. They go beside the real error. */
import { SparkError } from "@/lib/common/errors";
import type { Note } from "@/lib/common/note";
import type { Context } from "@/lib/session/context";

export async function explainingRefusals<T>(context: Context, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    const note = error instanceof SparkError && noteFor(error);
    if (note) context.note(note);
    throw error;
  }
}

function noteFor({ condition, text }: SparkError): Note | undefined {
  switch (condition) {
    case "DELTA_METADATA_MISMATCH":
      return {
        id: "merge-schema",
        text:
          "The data has columns that the table lacks, and a Delta table gains columns only when the writer allows it. " +
          'Add `.option("mergeSchema", "true")` to the writer, after `.write` or `.writeStream`. ' +
          "A reader's schema evolution does not change the table.",
      };
    case "DELTA_FAILED_TO_MERGE_FIELDS":
      return {
        id: "failed-to-merge-fields",
        text:
          `${text.slice(text.indexOf("The table has"))} Delta does not cast here, even with \`mergeSchema\`, and CSV ` +
          "values are text unless their types are inferred. Cast the column before writing (in COPY INTO, with " +
          "`FROM (SELECT id::int … FROM '…')`), or keep the bronze column a string.",
      };
    case "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES":
      return { id: "invalid-column-characters", text: explainNames(text.slice(text.indexOf("Invalid column names"))) };
    default:
      return undefined;
  }
}

function explainNames(names: string): string {
  if (names.includes("{")) return "These column names look like JSON that was read as CSV. Check the reader's format.";
  if (/[;\t]/.test(names)) {
    const separator = names.includes(";") ? ";" : "\\t";
    return `A whole header line became one column name. Give the reader \`.option("sep", "${separator}")\`.`;
  }
  if (names.includes("(")) {
    return "A name with brackets usually comes from an expression such as `sum(amount)`. Name it with `AS` or `.alias(…)`.";
  }
  return (
    "Delta column names cannot hold spaces or punctuation such as commas. Rename the columns, for example with " +
    "`withColumnRenamed`, or create the table with `TBLPROPERTIES ('delta.columnMapping.mode' = 'name')`."
  );
}
