/**
 * The workspace's list of the loads that have run in it. Loading never depends on it: it lets the
 * picture be drawn after a reload, and lets a note say that a checkpoint or a table has been lost.
 */
import { decodeText } from "@/lib/common/text";
import type { FileChange, FileStore } from "@/lib/storage/file-store";
import type { Origin } from "./input";
import { textRecord } from "./records";
import type { Destination } from "./sinks/sink";

const FOLDER = "/__unitystorage/_pipelines";
export const TEMPORARY_CHECKPOINTS = "/__unitystorage/_checkpoints";
const KEPT_TEMPORARY = 5;

export interface KnownPipeline {
  /** A stream's query id. */
  id: string;
  kind: "stream" | "streamingTable" | "copyInto";
  name?: string;
  origins: Origin[];
  checkpointPath?: string;
  destination: Destination;
  /** Whether the sink gets exactly the source's rows, in their order. */
  keepsRowOrder: boolean;
  untouchedColumns?: string[];
}

export const isTemporary = (checkpointPath = ""): boolean => checkpointPath.startsWith(TEMPORARY_CHECKPOINTS);

const pathOf = (id: string): string => `${FOLDER}/${encodeURIComponent(id)}.json`;

const readText = async (files: FileStore, path: string): Promise<string> => decodeText(await files.read(path));

export async function findPipeline(files: FileStore, id: string): Promise<KnownPipeline | undefined> {
  return files.stat(pathOf(id)) && (JSON.parse(await readText(files, pathOf(id))) as KnownPipeline);
}

/** Newest first. */
export function knownPipelines(files: FileStore): Promise<KnownPipeline[]> {
  const entries = files.list(FOLDER).sort((a, b) => b.sequence - a.sequence);
  return Promise.all(entries.map(async ({ path }) => JSON.parse(await readText(files, path)) as KnownPipeline));
}

/** Nothing, when the list already says the same. */
export async function rememberPipeline(files: FileStore, pipeline: KnownPipeline): Promise<FileChange[]> {
  const [path, text] = [pathOf(pipeline.id), JSON.stringify(pipeline)];
  const isKnown = files.stat(path) && (await readText(files, path)) === text;
  return isKnown ? [] : [textRecord(path, text, { overwrite: true })];
}

/** Drops old temporary checkpoints, and the pipelines of which neither end is left. */
export function forgetFinished(files: FileStore, known: KnownPipeline[], activeIds: string[]): FileChange[] {
  const idle = known.filter(({ id }) => !activeIds.includes(id));
  const exists = (path: string | undefined): boolean => path !== undefined && files.stat(path) !== undefined;
  const gone = idle.filter(({ checkpointPath, destination }) => !exists(checkpointPath) && !exists(destination.path));
  const stale = idle
    .filter(({ checkpointPath }) => isTemporary(checkpointPath) && exists(checkpointPath))
    .slice(KEPT_TEMPORARY);
  const paths = [
    ...[...gone, ...stale].map(({ id }) => pathOf(id)),
    ...stale.flatMap((each) => each.checkpointPath ?? []),
  ];
  return paths.map((path) => ({ kind: "remove", path }));
}
