/** A Delta table as a stream's source: all of its rows first, then what each later version appends. */
import * as z from "zod";
import type { Table } from "@/lib/catalog/tables";
import { sparkError } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { totalRecords, type AddFile, type Commit } from "@/lib/delta/actions";
import type { Snapshot } from "@/lib/delta/log";
import { tableSource } from "@/lib/delta/scan";
import type { OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { Budget, readCaps, type Caps } from "./amounts";
import type { InputReader, InputRows, StreamInput } from "./input";
import { anotherKindOfSource } from "./records";
import { differentTable, findStart, latestOf, type Position } from "./table-position";

const offsetShape = z.object({
  reservoirId: z.string(),
  reservoirVersion: z.number(),
  index: z.number(),
  isStartingVersion: z.boolean(),
});

export function tableInput(context: Context, table: Table, raw: Options, options: OptionSet): StreamInput {
  const { schema, hidden } = tableSource(context, table.snapshot);
  const caps = readCaps(options);
  return {
    origin: { kind: "table", path: table.path, label: table.name?.join("."), options: raw },
    columns: { kind: "source", schema, hidden, qualifier: table.name, isStreaming: true },
    open: async (running, { position }) => new TableReader(running, table.snapshot, options, caps, position),
  };
}

class TableReader implements InputReader {
  readonly description: string;
  readonly startRecords = [];
  private latest: Snapshot;
  private position: Position;

  constructor(
    private readonly context: Context,
    private readonly opened: Snapshot,
    private readonly options: OptionSet,
    private readonly caps: Caps,
    offset: Json,
  ) {
    this.description = `DeltaSource[dbfs:${opened.log.path}]`;
    this.latest = opened;
    this.position = offset === null ? findStart(opened, options) : this.positionOf(offset);
  }

  async discover(): Promise<void> {
    this.latest = await latestOf(this.context, this.opened);
  }

  take(_: number, limits: "capped" | "uncapped"): ReturnType<InputReader["take"]> {
    const start = this.position;
    const budget = new Budget(limits === "capped" ? this.caps : undefined);
    let end: Position | undefined;
    for (const { file, after } of this.filesAfter(start)) {
      if (!budget.admit(file.size)) break;
      end = after;
    }
    if (!end) return undefined;
    this.position = end;
    // `from` lets a first batch be replayed as it was, however the table has grown since.
    return { offset: { sourceVersion: 1, reservoirId: this.opened.id, ...end, from: { ...start } }, records: [] };
  }

  async read(start: Json, end: Json): Promise<InputRows> {
    const files: AddFile[] = [];
    if (end !== null && JSON.stringify(start) !== JSON.stringify(end)) {
      const last = this.positionOf(end);
      const { from } = z.object({ from: offsetShape.omit({ reservoirId: true }) }).parse(end);
      for (const { file, after } of this.filesAfter(from)) {
        files.push(file);
        if (after.reservoirVersion === last.reservoirVersion && after.index === last.index) break;
      }
    }
    return {
      source: tableSource(this.context, this.latest, files),
      rowCount: totalRecords(files),
      oldestAt: files.reduce((oldest, file) => Math.min(oldest, file.modificationTime), Infinity),
      records: () => [],
      release() {},
    };
  }

  metrics(): Record<string, string> {
    return {};
  }

  /** Each file still to be read, with the position just after it. */
  private *filesAfter(start: Position): Generator<{ file: AddFile; after: Position }> {
    const { log, version: newest } = this.latest;
    for (let version = start.reservoirVersion; version <= newest; version++) {
      const isFirst = version === start.reservoirVersion;
      const isStartingVersion = isFirst && start.isStartingVersion;
      const files = isStartingVersion ? log.at(version).files() : this.appendedBy(log.commits[version]);
      for (let index = isFirst ? start.index + 1 : 0; index < files.length; index++) {
        const after =
          index < files.length - 1
            ? { reservoirVersion: version, index, isStartingVersion }
            : { reservoirVersion: version + 1, index: -1, isStartingVersion: false };
        yield { file: files[index], after };
      }
    }
  }

  private appendedBy({ adds, removes, version, info }: Commit): AddFile[] {
    const { options } = this;
    const added = adds.filter((file) => file.dataChange);
    const removed = removes.find((file) => file.dataChange);
    if (!removed) return added;
    if (options.flag("skipChangeCommits")) return [];
    if (options.flag("ignoreChanges") || (added.length === 0 && options.flag("ignoreDeletes"))) return added;
    const where = `in the source table at version ${version}. This is currently not supported.`;
    const advice =
      "If this is going to happen regularly and you are okay to skip changes, set the option 'skipChangeCommits' to " +
      "'true'. If you would like the data update to be reflected, please restart this query with a fresh checkpoint " +
      `directory. The source table can be found at path dbfs:${this.latest.log.path}.`;
    const details = { exception: "UnsupportedOperationException", sqlState: "0A000" } as const;
    throw added.length > 0
      ? sparkError(
          "DELTA_SOURCE_TABLE_IGNORE_CHANGES",
          `Detected a data update (for example ${info.operation}) ${where} ${advice}`,
          details,
        )
      : sparkError(
          "DELTA_SOURCE_IGNORE_DELETE",
          `Detected deleted data (for example ${removed.path}) ${where} ${advice}`,
          details,
        );
  }

  private positionOf(offset: Json): Position {
    const parsed = offsetShape.safeParse(offset);
    if (!parsed.success) throw anotherKindOfSource();
    const { reservoirId, ...position } = parsed.data;
    if (reservoirId !== this.opened.id) throw differentTable(reservoirId, this.opened.id);
    return position;
  }
}
