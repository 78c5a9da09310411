import { sparkError } from "@/lib/common/errors";
import { METADATA, METADATA_FIELD } from "@/lib/formats/file-details";
import type { Context } from "@/lib/session/context";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import type { Scan, Source } from "@/lib/sql/source";
import { dataFilePath, totalRecords, type AddFile } from "./actions";
import type { Snapshot } from "./log";
import { visibleSchema } from "./schema";

/** The rows of a version of a table, or only those in `files`. */
export function tableSource(context: Context, snapshot: Snapshot, files?: AddFile[]): Source {
  const { schema } = snapshot;
  if (schema.fields.length === 0) {
    throw sparkError(
      "DELTA_READ_TABLE_WITHOUT_COLUMNS",
      "You are trying to read a Delta table that does not have any columns. Write some new data with the option " +
        "`mergeSchema = true` to be able to read the table.",
      { sqlState: "428GU" },
    );
  }
  const detailsColumn = schema.fields.length;

  async function scan(needed: ReadonlySet<number>): Promise<Scan> {
    const rowCount = files ? totalRecords(files) : snapshot.rowCount;
    if (needed.size === 0 && !Number.isNaN(rowCount)) return { sql: `(SELECT NULL AS blank FROM range(${rowCount}))` };
    const columns = [...needed].filter((column) => column !== detailsColumn);
    const rows = await snapshot.log.rows.read(context, snapshot, files ?? snapshot.files(), columns);
    if (!needed.has(detailsColumn)) return rows;
    const details = rows.files.map((file) => detailsSql(snapshot, file));
    const list = `[${[...details, sqlLiteral(null, METADATA_FIELD.type)]}]`;
    return {
      sql: `(SELECT *, ${list}[file + 1] AS ${columnName(detailsColumn)} FROM ${rows.sql})`,
      release: rows.release,
    };
  }

  const hidden = [METADATA_FIELD];
  const version = (): string => [context.files.generation, snapshot.log.path, snapshot.id, snapshot.version].join();
  const filePaths = (): string[] => (files ?? snapshot.files()).map((file) => dataFilePath(snapshot.log.path, file));
  return { kind: "source", schema: visibleSchema(schema), hidden, isStreaming: false, version, filePaths, scan };
}

function detailsSql({ log }: Snapshot, file: AddFile): string {
  const details = { path: dataFilePath(log.path, file), size: file.size, modifiedAt: file.modificationTime };
  return sqlLiteral(
    METADATA.map(([, , valueOf]) => valueOf(details, "dbfs:")),
    METADATA_FIELD.type,
  );
}
