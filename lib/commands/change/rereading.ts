/** Notices a batch job that appends a whole folder again, and with it rows that the table already has. */
import { resolvePath } from "@/lib/catalog/paths";
import type { Snapshot } from "@/lib/delta/log";
import { nodesOf } from "@/lib/delta/plans";
import { listFiles, selectFiles } from "@/lib/files/listing";
import { isFileFormat } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Options, Relation } from "@/lib/sql/plan/relation";

const COMMITS_TO_SEARCH = 50;

export interface Rereading {
  /** For the commit to remember. */
  files?: string[];
  /** To call once the write has succeeded. */
  note(): void;
}

export function noteRereading(context: Context, snapshot: Snapshot | undefined, input: Relation): Rereading {
  const nodes = [...nodesOf(input)];
  // A filter or a join may be the job's own way to pick out what is new.
  const choosesRows = nodes.some(
    (node) => ["filter", "join", "setOperation", "limit"].includes(node.kind) || ("where" in node && node.where),
  );
  const files = choosesRows
    ? []
    : nodes.flatMap((node) => sourcesOf(node).flatMap((source) => oldestFile(context, source)));
  const repeated = snapshot && files.find((file) => holdsRowsOf(snapshot, file));
  const text =
    `This append read \`${repeated?.replace(/@\d+$/, "")}\` again, so the table now has its rows twice. A batch read ` +
    "remembers nothing and takes the whole folder each time. Auto Loader and `COPY INTO` load only new files.";
  return {
    files: files.length > 0 ? files : undefined,
    note: () => repeated && context.note({ id: "batch-rereads-files", text }),
  };
}

function sourcesOf(node: Relation | Expression): { path: string; options: Options }[] {
  if (node.kind === "read" && isFileFormat(node.format))
    return node.paths.map((path) => ({ path, options: node.options }));
  if (node.kind === "table") {
    const [format, path = ""] = parseName(node.name);
    return isFileFormat(format) && path.includes("/") ? [{ path, options: {} }] : [];
  }
  if (node.kind !== "tableFunction" || node.name.toLowerCase() !== "read_files") return [];
  const [path] = node.args;
  const picksFiles = Object.keys(node.namedArgs).some((name) => /glob|pattern|modified/i.test(name));
  return path?.kind === "literal" && typeof path.value === "string" && !picksFiles
    ? [{ path: path.value, options: {} }]
    : [];
}

/** As `path@time`, so that a replaced file counts as another. */
function oldestFile(context: Context, { path, options }: { path: string; options: Options }): string[] {
  const files = listFiles(context.files, selectFiles(resolvePath(context, path), options, { style: "batch" }));
  if (files.length === 0) return [];
  const oldest = files.reduce((a, b) => (b.sequence < a.sequence ? b : a));
  return [`${oldest.path}@${oldest.modifiedAt}`];
}

function holdsRowsOf(snapshot: Snapshot, file: string): boolean {
  const recent = snapshot.log.commits.slice(-COMMITS_TO_SEARCH);
  const lastRemoval = recent.findLastIndex(({ removes }) => removes.some(({ dataChange }) => dataChange));
  return recent
    .slice(Math.max(lastRemoval, 0))
    .some(({ info, adds }) => adds.length > 0 && info.readFiles?.includes(file));
}
