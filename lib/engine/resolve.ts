/** Sends each leaf of a plan to the layer that holds its rows. */
import { pinStream, resolveCloudFilesState, resolveStream } from "@/lib/autoloader/source";
import { resolveTable } from "@/lib/catalog/source";
import { describeHistory } from "@/lib/commands/inspect/history";
import type { Json } from "@/lib/common/json";
import { pinFiles, resolveFiles } from "@/lib/files/source";
import { isFileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { HISTORY_FUNCTION } from "@/lib/sql/parser/grammar/queries";
import { parseName } from "@/lib/sql/parser/parse";
import type { ExternalRelation } from "@/lib/sql/plan/relation";
import type { Source, View } from "@/lib/sql/source";
import { streamsOf } from "@/lib/streaming/manager";

function readsFiles(relation: ExternalRelation): boolean {
  if (relation.kind === "read") return relation.format.toLowerCase() !== "delta";
  if (relation.kind === "tableFunction") return relation.name.toLowerCase() === "read_files";
  const parts = parseName(relation.name);
  return parts.length === 2 && isFileFormat(parts[0]) && parts[1].includes("/");
}

export async function resolveRelation(relation: ExternalRelation, context: Context): Promise<Source | View> {
  if (relation.isStreaming) return resolveStream(relation, context);
  if (relation.kind === "tableFunction" && relation.name.toLowerCase() === "cloud_files_state") {
    return resolveCloudFilesState(relation, context);
  }
  if (relation.kind === "tableFunction" && relation.name === HISTORY_FUNCTION) {
    const table = relation.args.map((part) => (part.kind === "literal" ? String(part.value) : ""));
    return { kind: "view", query: await describeHistory(context, { kind: "describeHistory", table }), qualifier: [] };
  }
  if (readsFiles(relation)) return resolveFiles(relation, context);
  const table = await resolveTable(relation, context);
  return table.kind === "source" ? streamsOf(context).watchingReads(context, table) : table;
}

/** What a DataFrame learns when it is defined and keeps for life; null when there is nothing to keep. */
export async function pinRelation(relation: ExternalRelation, context: Context): Promise<Json> {
  if (relation.isStreaming) return pinStream(relation, context);
  return readsFiles(relation) ? pinFiles(relation, context) : null;
}
