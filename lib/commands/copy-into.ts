/** COPY INTO: appends the files that the table has not loaded before, and remembers them in the same commit. */
import { exclusively } from "@/lib/catalog/lock";
import { findTable, type Table, type TableRef } from "@/lib/catalog/tables";
import { writeTable } from "@/lib/catalog/write-table";
import { notSupported, sparkError, SparkError } from "@/lib/common/errors";
import { inferSchema } from "@/lib/files/infer";
import type { DataFile } from "@/lib/files/listing";
import { largestFirst, planRead } from "@/lib/files/plan";
import { loadFiles } from "@/lib/files/read";
import type { ReadPlan } from "@/lib/files/read-plan";
import { checkOptions, fileFormat, isFileFormat, type FileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import { alias, cast, col, limit, localRelation, project, star } from "@/lib/sql/plan/build";
import type { Relation } from "@/lib/sql/plan/relation";
import type { CopyInto } from "@/lib/sql/plan/statement";
import { analyze, collect } from "@/lib/sql/query";
import type { Source } from "@/lib/sql/source";
import { findField, type StructType } from "@/lib/sql/types/data-type";
import { treeString } from "@/lib/sql/types/text";
import { columnOf } from "./change/assignments";
import { noteSkippedFiles } from "./copy-into/memory";
import { sourceFiles } from "./copy-into/source-files";
import { resultCounts } from "./results";

const PREVIEW_ROWS = 50;
/** Stands for the files in the plan of the rows to append. */
const FILES: Relation = { kind: "read", format: "copyInto", paths: [], options: {}, isStreaming: false };

export function copyInto(context: Context, statement: CopyInto): Promise<Relation> {
  const format = sourceFormat(statement.format);
  const { validate } = statement;
  if (typeof validate === "number" && !(Number.isInteger(validate) && validate > 0)) {
    throw sparkError(
      "COPY_INTO_SYNTAX_ERROR.VALIDATE_INVALID_ROWS",
      "The number of rows to VALIDATE must be a positive integer.",
      {
        exception: "ParseException",
        sqlState: "42601",
      },
    );
  }
  const hasOption = checkOptions(context, statement.formatOptions, ["files", format]).has("ignoreMissingFiles");
  const options = { ...(!hasOption && { ignoreMissingFiles: "true" }), ...statement.formatOptions };
  const copyOptions = checkOptions(context, statement.copyOptions, ["copy"]);

  return exclusively(context, async (context) => {
    const [ref, table] = await targetOf(context, statement);
    const found = sourceFiles(context, statement);
    const isForced = copyOptions.flag("force");
    const files = isForced ? found : found.filter(({ path }) => !table.snapshot.hasCopied(path));
    if (!isForced) noteSkippedFiles(context, table.snapshot, found, files.length);
    if (found.length > 0 && files.length === 0)
      return validate ? localRelation(table.snapshot.schema, []) : result(0, 0);
    if (files.length === 0) throw nothingToRead(format);
    const schema = await inferSchema(context, largestFirst(files), { format, options, style: "spark" });
    const plan = await planRead(context, { format, options, files, root: "/", inferred: schema });
    if (schema.fields.length === 0) {
      // The new files are empty or corrupt. They are not remembered, so they load once they are mended.
      const { corruptFiles, release } = await loadFiles(context, files, plan, { isDryRun: true });
      release();
      if (corruptFiles.length === 0 && files.length === found.length) throw nothingToRead(format);
      return result(0, corruptFiles.length);
    }
    return copyFiles(context, statement, {
      ref,
      table,
      files: largestFirst(files),
      plan,
      mergeSchema: copyOptions.flag("mergeSchema"),
    });
  });
}

interface Copy {
  ref: TableRef;
  table: Table;
  files: DataFile[];
  plan: ReadPlan;
  mergeSchema: boolean;
}

async function copyFiles(
  outer: Context,
  statement: CopyInto,
  { ref, table, files, plan, mergeSchema }: Copy,
): Promise<Relation> {
  const { validate } = statement;
  const loaded = await loadFiles(outer, files, plan, { isDryRun: validate !== undefined });
  try {
    const context = withFiles(outer, loaded.source);
    const all = await rowsToAppend(context, statement, plan, table.snapshot.schema);
    const rows = typeof validate === "number" ? limit(all, validate) : all;
    const unread = new Set([...loaded.corruptFiles, ...loaded.missingFiles]);
    const corruptFiles = loaded.corruptFiles.length;
    const written = await writeTable(context, ref, {
      rows,
      mode: "append",
      mergeSchema,
      dryRun: validate !== undefined,
      copiedFiles: files.map(({ path }) => path).filter((path) => !unread.has(path)),
      onMismatch: schemaMismatch,
      operation: (counts) => ({
        name: "COPY INTO",
        parameters: { statsOnLoad: "false" },
        metrics: {
          numFiles: counts.files,
          numOutputRows: counts.rows,
          numOutputBytes: counts.bytes,
          numSkippedCorruptFiles: corruptFiles,
        },
      }),
    });
    if (validate === undefined) return result(written.rows, corruptFiles);
    const preview = await analyze(context, rows);
    return localRelation(preview.schema, await collect(context, preview, PREVIEW_ROWS));
  } catch (error) {
    if (error instanceof SparkError && error.condition === "DELTA_FAILED_TO_MERGE_FIELDS") noteNoCasts(outer, plan);
    throw error;
  } finally {
    loaded.release();
  }
}

function withFiles(context: Context, source: Source): Context {
  const isFiles = (relation: Relation) =>
    relation.kind === "read" && relation.format === "copyInto" && relation.paths.length === 0;
  return {
    ...context,
    // COPY INTO has a note of its own for this.
    note: (note) => note.id !== "failed-to-merge-fields" && context.note(note),
    resolve: async (relation, inner) => (isFiles(relation) ? source : context.resolve(relation, inner)),
  };
}

/** With a column list or BY POSITION, values bind by position and are cast. Otherwise they bind by name as they are. */
async function rowsToAppend(
  context: Context,
  statement: CopyInto,
  plan: ReadPlan,
  table: StructType,
): Promise<Relation> {
  const selected: Relation = { kind: "select", from: FILES, items: statement.select ?? [star()] };
  if (!statement.byPosition && !statement.columns) return selected;
  if (plan.format !== "csv")
    throw notSupported(`COPY INTO by position from ${plan.format} files`, "Databricks allows it for CSV alone.");
  const targets = statement.columns?.map((name) => columnOf(table, [name])) ?? table.fields;
  const { fields } = (await analyze(context, selected)).schema;
  if (fields.length !== targets.length) {
    throw sparkError(
      "COPY_INTO_COLUMN_ARITY_MISMATCH",
      `Cannot write to the table: ${targets.length} columns are expected, but the source data has ${fields.length}.`,
      { sqlState: "21S01" },
    );
  }
  const numbered: Relation = { kind: "toDF", input: selected, names: targets.map((_, i) => `_c${i}`) };
  return project(
    numbered,
    targets.map(({ name, type }, i) => alias(cast(col(`_c${i}`), type), name)),
  );
}

async function targetOf(context: Context, statement: CopyInto): Promise<[TableRef, Table]> {
  const ref = { table: statement.table };
  const table = await findTable(context, ref);
  if (table) return [ref, table];
  const name = parseName(statement.table).join(".");
  throw sparkError(
    "DELTA_MISSING_DELTA_TABLE_COPY_INTO",
    `Table doesn't exist. Create an empty Delta table first using CREATE TABLE ${name}.`,
    { sqlState: "42P01" },
  );
}

function sourceFormat(name: string): FileFormat {
  if (isFileFormat(name)) return fileFormat(name);
  throw sparkError(
    "COPY_INTO_SOURCE_FILE_FORMAT_NOT_SUPPORTED",
    `The format of the source files must be one of CSV, JSON, AVRO, ORC, PARQUET, TEXT, or BINARYFILE, but got ${name}. ` +
      "COPY INTO cannot load from a Delta table: use INSERT.",
    { sqlState: "0A000" },
  );
}

const result = (rows: number, corruptFiles: number): Relation =>
  resultCounts({ num_affected_rows: rows, num_inserted_rows: rows, num_skipped_corrupt_files: corruptFiles });

function nothingToRead(format: FileFormat): SparkError {
  return sparkError(
    "COPY_INTO_SOURCE_SCHEMA_INFERENCE_FAILED",
    `The source directory did not contain any parsable files of type ${format.toUpperCase()}. Please check its contents.`,
    { sqlState: "42KD9" },
  );
}

function schemaMismatch(table: StructType, data: StructType): SparkError {
  const extra = data.fields.filter(({ name }) => !findField(table, name)).map(({ name }) => `\`${name}\``);
  return sparkError(
    "COPY_INTO_SCHEMA_MISMATCH_WITH_TARGET_TABLE",
    "A schema mismatch was detected while copying into the Delta table. This may indicate an issue with the incoming " +
      "data, or the table's schema can be evolved by setting COPY_OPTIONS ('mergeSchema' = 'true').\n\n" +
      (extra.length > 0 ? `The table lacks: ${extra.join(", ")}\n\n` : "") +
      `Table schema:\n${treeString(table)}\nData schema:\n${treeString(data)}`,
    { sqlState: "42KDG" },
  );
}

function noteNoCasts(context: Context, { format }: ReadPlan): void {
  const source = format === "csv" ? "CSV values are text unless `inferSchema` is set, and then" : "The";
  context.note({
    id: "copy-into-types",
    text:
      `COPY INTO does not cast. ${source} files' types must be exactly the table's. ` +
      "Cast in a subquery, as in `FROM (SELECT id::int AS id, … FROM '…')`, or keep the bronze columns as STRING.",
  });
}
