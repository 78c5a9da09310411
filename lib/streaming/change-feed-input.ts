/** A table's change data feed as a stream's source. A version's changes are never split between batches. */
import * as z from "zod";
import type { Table } from "@/lib/catalog/tables";
import type { Json } from "@/lib/common/json";
import { changeFeedSource } from "@/lib/delta/change-feed";
import type { Snapshot } from "@/lib/delta/log";
import { tableSource } from "@/lib/delta/scan";
import { committedAt } from "@/lib/delta/time-travel";
import type { OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { sqlLiteral } from "@/lib/sql/runtime/literal";
import { columnName } from "@/lib/sql/runtime/physical";
import type { Source } from "@/lib/sql/source";
import { Budget, readCaps } from "./amounts";
import type { InputReader, StreamInput } from "./input";
import { anotherKindOfSource } from "./records";
import { differentTable, findStart, latestOf } from "./table-position";

/** The batch read the versions from `firstVersion` up to, but not including, `reservoirVersion`. */
const offsetShape = z.object({
  reservoirId: z.string(),
  reservoirVersion: z.number(),
  firstVersion: z.number(),
  isSnapshot: z.boolean(),
});

export function changeFeedInput(context: Context, table: Table, raw: Options, options: OptionSet): StreamInput {
  const { snapshot } = table;
  const { schema } = changeFeedSource(context, snapshot, snapshot.version, snapshot.version);
  return {
    origin: { kind: "table", path: table.path, label: table.name?.join("."), options: raw },
    columns: { kind: "source", schema, qualifier: table.name, isStreaming: true },
    open: async (running, { position }) => changeReader(running, snapshot, options, position),
  };
}

function changeReader(context: Context, opened: Snapshot, options: OptionSet, position: Json): InputReader {
  const caps = readCaps(options);
  let latest = opened;
  let { reservoirVersion: next, isStartingVersion: isSnapshot } =
    position === null ? findStart(opened, options) : { ...offsetOf(position, opened), isStartingVersion: false };

  return {
    description: `DeltaSource[dbfs:${opened.log.path}]`,
    startRecords: [],
    metrics: () => ({}),

    async discover() {
      latest = await latestOf(context, opened);
    },

    take(_, limits) {
      const budget = new Budget(limits === "capped" ? caps : undefined);
      let last = isSnapshot ? next : undefined;
      for (const { version, adds, removes } of isSnapshot ? [] : latest.log.commits.slice(next, latest.version + 1)) {
        const [first, ...others] = [...adds, ...removes].filter((file) => file.dataChange);
        if (!first) continue;
        if (!budget.admit(first.size ?? 0)) break;
        for (const file of others) budget.admit(file.size ?? 0);
        last = version;
      }
      if (last === undefined) return undefined;
      const offset = {
        sourceVersion: 1,
        reservoirId: opened.id,
        reservoirVersion: last + 1,
        firstVersion: next,
        isSnapshot,
      };
      [next, isSnapshot] = [last + 1, false];
      return { offset, records: [] };
    },

    async read(start, end) {
      const offset = end === null || JSON.stringify(start) === JSON.stringify(end) ? undefined : offsetOf(end, opened);
      const source = offset?.isSnapshot
        ? asInserts(context, latest, offset.firstVersion)
        : changeFeedSource(context, latest, offset?.firstVersion ?? 0, (offset?.reservoirVersion ?? 0) - 1);
      return { source, rowCount: await countRows(context, source), oldestAt: 0, records: () => [], release() {} };
    },
  };
}

function offsetOf(offset: Json, table: Snapshot): z.infer<typeof offsetShape> {
  const parsed = offsetShape.safeParse(offset);
  if (!parsed.success) throw anotherKindOfSource();
  if (parsed.data.reservoirId !== table.id) throw differentTable(parsed.data.reservoirId, table.id);
  return parsed.data;
}

/** A stream with no starting version first gets every row of the table as an insert. */
function asInserts(context: Context, latest: Snapshot, version: number): Source {
  const { schema } = changeFeedSource(context, latest, version, version);
  const rows = tableSource(context, latest, latest.log.at(version).files());
  const count = rows.schema.fields.length;
  const values = ["insert", BigInt(version), committedAt(latest.log.commits[version])];
  const added = values.map(
    (value, i) => `${sqlLiteral(value, schema.fields[count + i].type)} AS ${columnName(count + i)}`,
  );
  async function scan(needed: ReadonlySet<number>): ReturnType<Source["scan"]> {
    const { sql, release } = await rows.scan(new Set([...needed].filter((column) => column < count)));
    return { sql: `(SELECT *, ${added.join(", ")} FROM ${sql})`, release };
  }
  return { kind: "source", schema, isStreaming: false, scan };
}

async function countRows({ db }: Context, source: Source): Promise<number> {
  const { sql, release } = await source.scan(new Set());
  try {
    return db.count(sql);
  } finally {
    release?.();
  }
}
