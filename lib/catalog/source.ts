/** Tables, views and functions of the catalog, for the analyzer. */
import { sparkError } from "@/lib/common/errors";
import { changeFeedSource } from "@/lib/delta/change-feed";
import type { Snapshot } from "@/lib/delta/log";
import { tableSource } from "@/lib/delta/scan";
import { committedAt, evaluateTimestamp, snapshotAsOf } from "@/lib/delta/time-travel";
import { checkOptions, type OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { textLiteral } from "@/lib/sql/parser/literals";
import { parseQuery } from "@/lib/sql/parser/parse";
import { col, project } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { ExternalRelation, Relation, TableFunctionRelation, TimeTravel } from "@/lib/sql/plan/relation";
import type { SqlFunction } from "@/lib/sql/session";
import type { Source, View } from "@/lib/sql/source";
import { isIntegral } from "@/lib/sql/types/data-type";
import { isDeltaEntry, readEntry, type FilesEntry, type ViewEntry } from "./entries";
import { informationView } from "./information-schema";
import { fullName } from "./names";
import { openTable, pathOf, type TableRef } from "./tables";

/** A name, ``delta.`path` ``, `format("delta").load(path)` or `table_changes(…)`. */
export async function resolveTable(relation: ExternalRelation, context: Context): Promise<Source | View> {
  if (relation.kind === "tableFunction") return tableChanges(relation, context);
  const options = checkOptions(context, relation.options ?? {}, ["deltaReader"]);
  const asOf = timeTravelOf(relation.kind === "table" ? relation.asOf : undefined, options);
  const ref: TableRef =
    relation.kind === "table" ? { table: relation.name } : { path: onePath(relation.paths, options) };
  if (relation.kind === "read" && relation.schema) {
    const text = "Delta does not support specifying the schema at read time.";
    throw sparkError("DELTA_UNSUPPORTED_SCHEMA_DURING_READ", text, { sqlState: "0AKDC" });
  }
  if ("table" in ref && !asOf && pathOf(ref) === undefined) {
    const name = fullName(context, "tables", ref.table);
    if (name[1] === "information_schema") return informationView(context, name);
    const entry = await readEntry(context.files, "tables", name);
    if (entry && !isDeltaEntry(entry)) return viewOf(name, entry);
  }
  const { snapshot, name: qualifier } = await openTable(context, ref);
  if (!options.flag("readChangeFeed"))
    return { ...tableSource(context, await snapshotAsOf(context, snapshot, asOf)), qualifier };
  const [first, last] = ["starting", "ending"].map((end) =>
    toTimeTravel(options.integer(`${end}Version`), options.text(`${end}Timestamp`)),
  );
  return { ...(await changesBetween(context, snapshot, first, last)), qualifier };
}

/** A view of `SELECT *` does not gain the columns that its table gains. */
export function boundTo(query: Relation, columns: string[] | undefined): Relation {
  return columns
    ? project(
        query,
        columns.map((name) => col(name)),
      )
    : query;
}

function viewOf(qualifier: string[], entry: ViewEntry | FilesEntry): View {
  if (entry.kind === "files") {
    const { format, path, options, schema } = entry;
    return {
      kind: "view",
      qualifier,
      query: { kind: "read", format, paths: [path], options, schema, isStreaming: false },
    };
  }
  const input = boundTo(parseQuery(entry.queryText), entry.queryColumns);
  const query: Relation = { kind: "toDF", input, names: entry.schema.fields.map(({ name }) => name) };
  return { kind: "view", query, qualifier, namespace: entry.namespace };
}

export async function findCatalogFunction(name: string[], context: Context): Promise<SqlFunction | undefined> {
  return readEntry(context.files, "functions", fullName(context, "functions", name));
}

function onePath(paths: string[], options: OptionSet): string {
  const path = paths[0] ?? options.text("path");
  if (path !== undefined && paths.length <= 1) return path;
  throw sparkError(
    "DELTA_MULTI_INPUT_PATHS_NOT_SUPPORTED",
    "A Delta table is read from exactly one path: its folder.",
    {
      sqlState: "0AKDC",
    },
  );
}

function toTimeTravel(version: number | undefined, timestamp: string | undefined): TimeTravel | undefined {
  if (version === undefined) return timestamp === undefined ? undefined : { timestamp: textLiteral(timestamp) };
  if (timestamp === undefined) return { version };
  throw sparkError(
    "INVALID_TIME_TRAVEL_SPEC",
    "Cannot specify both version and timestamp when time travelling the table.",
    {
      sqlState: "42K0E",
    },
  );
}

function timeTravelOf(clause: TimeTravel | undefined, options: OptionSet): TimeTravel | undefined {
  return clause ?? toTimeTravel(options.integer("versionAsOf"), options.text("timestampAsOf"));
}

async function tableChanges({ args }: TableFunctionRelation, context: Context): Promise<Source> {
  const [table, ...range] = args;
  if (table?.kind !== "literal" || typeof table.value !== "string" || range.length < 1 || range.length > 2) {
    const text =
      "table_changes needs a table's name as a string, a starting version or timestamp, and optionally an ending one.";
    throw sparkError("INCORRECT_NUMBER_OF_ARGUMENTS", text, { sqlState: "42605" });
  }
  const bound = (value: Expression): TimeTravel =>
    value.kind === "literal" && isIntegral(value.type) ? { version: Number(value.value) } : { timestamp: value };
  const [first, last] = range.map(bound);
  return changesBetween(context, (await openTable(context, { table: table.value })).snapshot, first, last);
}

async function changesBetween(
  context: Context,
  snapshot: Snapshot,
  start?: TimeTravel,
  end?: TimeTravel,
): Promise<Source> {
  if (!start) {
    const text = "No startingVersion or startingTimestamp provided for CDC read.";
    throw sparkError("DELTA_NO_START_FOR_CDC_READ", text, { sqlState: "KD003" });
  }
  const { commits } = snapshot.log;
  const commitsBefore = async (timestamp: Expression, slack: bigint): Promise<number> => {
    const micros = await evaluateTimestamp(context, timestamp);
    return commits.filter((commit) => committedAt(commit) < micros + slack).length;
  };
  const first = "version" in start ? start.version : await commitsBefore(start.timestamp, 0n);
  const wanted = !end
    ? snapshot.version
    : "version" in end
      ? end.version
      : (await commitsBefore(end.timestamp, 1n)) - 1;
  const last = Math.min(wanted, snapshot.version);
  if (!(first >= 0 && first <= last)) {
    const text = `CDC range from start ${first} to end ${last} was invalid. End cannot be before start.`;
    throw sparkError("DELTA_INVALID_CDC_RANGE", text, { exception: "IllegalArgumentException", sqlState: "22003" });
  }
  return changeFeedSource(context, snapshot, first, last);
}
