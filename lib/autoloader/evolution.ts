/** What a batch does when its files have outgrown the schema: store a wider one, and fail so that a restart takes it up. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { DataFile } from "@/lib/files/listing";
import type { Drift } from "@/lib/formats/findings";
import type { Context } from "@/lib/session/context";
import { sameName, sameType, structOf, type StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import type { FileStream } from "./file-stream";
import { hintsOf, inferFrom } from "./inference";
import { typeAt, widenedType, withNewFields, withTypeAt } from "./schema-changes";
import { readSchema, storeSchema } from "./schema-store";

type NewFields = NonNullable<Drift["newFields"]>;

export const watchesDrift = ({ evolution }: FileStream): boolean => evolution !== "rescue" && evolution !== "none";

/** Returns only when the batch may be written. */
export async function evolveSchema(
  context: Context,
  stream: FileStream,
  files: DataFile[],
  drift: Drift,
): Promise<void> {
  const { plan, evolution, schemaLocation } = stream;
  const { newFields } = drift;
  if (evolution === "failOnNewColumns" && newFields) {
    context.note({
      id: "new-column-refused",
      text:
        "`failOnNewColumns` stops at a new column and leaves the schema as it is, so every restart fails here. " +
        "Add the column to the schema or to `cloudFiles.schemaHints`, or choose another evolution mode.",
    });
    throw unknownFields(newFields, false);
  }
  if (!schemaLocation || !evolution.startsWith("addNewColumns")) return;

  const widenings = evolution === "addNewColumnsWithTypeWidening" ? findWidenings(stream, drift) : [];
  if (!newFields && widenings.length === 0) return;
  const isData = (name: string): boolean =>
    ![...plan.partitionColumns, plan.rescuedColumn ?? ""].some((each) => sameName(each, name));
  const dataOf = ({ fields }: StructType): StructType => structOf(fields.filter(({ name }) => isData(name)));
  // Only the new columns take their types from this, so its notes would be untrue of the others.
  const quiet = { ...context, note() {} };
  const found = dataOf(newFields ? await inferFrom(quiet, files, plan) : plan.schema);
  const evolve = (schema: StructType): StructType => widenings.reduce(widen, withNewFields(schema, found));
  const own = dataOf(plan.schema);
  if (sameType(evolve(own), own)) return;

  const partitions = structOf(plan.schema.fields.filter(({ name }) => plan.partitionColumns.includes(name)));
  const stored = (await readSchema(context.files, schemaLocation)) ?? { data: own, partitions };
  const data = evolve(stored.data);
  const isStored = sameType(data, stored.data);
  if (!isStored) await storeSchema(context.files, schemaLocation, { ...stored, data });
  noteEvolution(context, isStored);
  throw newFields ? unknownFields(newFields, true) : widerType(widenings[0]);
}

type Widening = Drift["mismatches"][number];

function findWidenings({ plan }: FileStream, { mismatches }: Drift): Widening[] {
  const hints = hintsOf(plan.options);
  const isHinted = (path: string[]): boolean =>
    hints.some((hint) => hint.path.every((part, i) => i < path.length && sameName(part, path[i])));
  return mismatches.filter((each) => !isHinted(each.path) && widen(plan.schema, each) !== plan.schema);
}

function widen(schema: StructType, { path, found }: Widening): StructType {
  const current = typeAt(schema, path);
  const wider = current && widenedType(current, found);
  return wider ? withTypeAt(schema, path, wider) : schema;
}

function noteEvolution(context: Context, wasAlreadyStored: boolean): void {
  const restart = "Define the stream again, from `spark.readStream` to `.load()`, and start it";
  context.note(
    wasAlreadyStored
      ? {
          id: "old-schema-kept",
          text: `The new schema is stored, but a DataFrame keeps the schema that it was defined with. ${restart}.`,
        }
      : {
          id: "schema-evolved",
          text:
            "This failure is by design. A file has outgrown the schema, so Auto Loader has stored a new one and " +
            `stopped, with nothing lost. ${restart}, with \`mergeSchema\` on the writer.`,
        },
  );
}

const failure = (kind: string, text: string, retries: boolean): SparkError =>
  sparkError(`UNKNOWN_FIELD_EXCEPTION.${kind}`, `${text}, which can be fixed by an automatic retry: ${retries}`, {
    exception: "SparkException",
    sqlState: "KD003",
  });

export const isSchemaEvolution = ({ condition, text }: SparkError): boolean =>
  condition.startsWith("UNKNOWN_FIELD_EXCEPTION") && text.endsWith("true");

function unknownFields({ file, names, record }: NewFields, retries: boolean): SparkError {
  const opening = "Encountered unknown fields during parsing:";
  return record === undefined
    ? failure("NEW_FIELDS_IN_FILE", `${opening} [${names.join(", ")}] in the file ${file}`, retries)
    : failure("NEW_FIELDS_IN_RECORD_WITH_FILE_PATH", `${opening} ${record} in a record of the file ${file}`, retries);
}

function widerType({ file, path, found }: Widening): SparkError {
  const text = `Encountered a wider type during parsing: ${path.join(".")} is ${simpleString(found)} in the file ${file}`;
  return failure("WIDER_TYPE_IN_FILE", text, true);
}
