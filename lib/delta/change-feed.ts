/** The change data feed. A commit's changes are its change files when it has any, and otherwise its whole files. */
import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import type { Scan, Source } from "@/lib/sql/source";
import { arrayOf, field, INT, LONG, STRING, structOf, TIMESTAMP, type DataType } from "@/lib/sql/types/data-type";
import type { Value } from "@/lib/sql/values/value";
import type { ChangeFile, Commit } from "./actions";
import { checkFilesExist, insertFiles } from "./file-reader";
import type { Snapshot } from "./log";
import { isEnabled, PROPERTY } from "./properties";
import { visibleSchema, type TableShape } from "./schema";
import { committedAt } from "./time-travel";

const COMMIT_FIELDS = [field("_commit_version", LONG), field("_commit_timestamp", TIMESTAMP)];

export function withChangeType<T extends TableShape>(shape: T): T {
  return { ...shape, schema: structOf([...shape.schema.fields, field("_change_type", STRING)]) };
}

/** The changes of the versions from `first` to `last`, in the columns of `snapshot`. */
export function changeFeedSource(context: Context, snapshot: Snapshot, first: number, last: number): Source {
  const { log } = snapshot;
  const commits = log.commits.slice(first, last + 1);
  const unrecorded = commits.find(({ version }) => !isEnabled(log.at(version).properties, PROPERTY.changeDataFeed));
  if (unrecorded) {
    throw sparkError(
      "DELTA_MISSING_CHANGE_DATA",
      `Error getting change data for range [${first} , ${last}] as change data was not recorded for version ` +
        `[${unrecorded.version}]. To start recording change data, use \`ALTER TABLE table_name SET TBLPROPERTIES ` +
        "(delta.enableChangeDataFeed=true)`.",
      { sqlState: "KD002" },
    );
  }
  const layout = withChangeType(snapshot);
  const { fields } = visibleSchema(layout.schema);

  async function scan(): Promise<Scan> {
    const parts = commits.flatMap((commit) => changedFiles(snapshot, commit).map((part) => ({ ...part, commit })));
    const files = parts.map(({ file }) => file);
    checkFilesExist(context.files, layout, files);
    const table = context.db.createTable(structOf([...fields, field("file", INT)]));
    const release = (): void => context.db.drop(table);
    await insertFiles(context, layout, files, { table, columns: [...fields.keys()], firstFile: 0 }).catch((error) => {
      release();
      throw error;
    });
    const [type, version, timestamp] = [-1, 0, 1].map((offset) => columnName(fields.length + offset));
    const byFile = (valueType: DataType, valueOf: (part: (typeof parts)[number]) => Value): string =>
      `${sqlLiteral(parts.map(valueOf), arrayOf(valueType))}[file + 1]`;
    const items = [
      `* REPLACE (coalesce(${byFile(STRING, (part) => part.type)}, ${type}) AS ${type})`,
      `${byFile(LONG, ({ commit }) => BigInt(commit.version))} AS ${version}`,
      `${byFile(TIMESTAMP, ({ commit }) => committedAt(commit))} AS ${timestamp}`,
    ];
    return { sql: `(SELECT ${items.join(", ")} FROM (SELECT * RENAME (${version} AS file) FROM ${table}))`, release };
  }

  return { kind: "source", schema: structOf([...fields, ...COMMIT_FIELDS]), isStreaming: false, scan };
}

function changedFiles({ log }: Snapshot, commit: Commit): { file: ChangeFile; type: string | null }[] {
  if (commit.changeFiles.length > 0) return commit.changeFiles.map((file) => ({ file, type: null }));
  const removed = new Set(commit.removes.filter(({ dataChange }) => dataChange).map(({ path }) => path));
  const before = removed.size > 0 ? log.at(commit.version - 1).files() : [];
  return [
    ...before.filter(({ path }) => removed.has(path)).map((file) => ({ file, type: "delete" })),
    ...commit.adds.filter(({ dataChange }) => dataChange).map((file) => ({ file, type: "insert" })),
  ];
}
