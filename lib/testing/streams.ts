import type { Options, Relation } from "@/lib/sql/plan/relation";
import type { Progress } from "@/lib/streaming/progress";
import type { StreamSpec } from "@/lib/streaming/stream-spec";
import { pinRelation } from "@/lib/engine/resolve";
import { testEngine, type TestEngine } from "./engine";

export const IN = "/Volumes/workspace/default/v/in";
export const CHECKPOINT = "/Volumes/workspace/default/v/checkpoint";
export const SCHEMAS = "/Volumes/workspace/default/v/schemas";

export interface StreamLab extends TestEngine {
  /** Puts files into the landing folder, each newer than the one before. */
  land(files: Record<string, string | Uint8Array>): Promise<void>;
  /** `readStream.format("cloudFiles")…load()`, of CSV unless the options say otherwise. */
  cloudFiles(options?: Options, schema?: string, path?: string): Promise<Relation>;
  /** Starts an `availableNow` stream into the table `bronze` unless `writer` says otherwise. */
  start(input: Relation, writer?: Partial<StreamSpec>): Promise<{ runId: string }>;
  /** Starts it, waits for its end, and gives its progress reports. */
  load(input: Relation, writer?: Partial<StreamSpec>): Promise<Progress[]>;
  remove(path: string): Promise<void>;
  noteIds(): string[];
}

/** A test engine with a volume, and the calls that Python makes for a stream. */
export async function streamLab(options: Parameters<typeof testEngine>[0] = {}): Promise<StreamLab> {
  const engine = await testEngine(options);
  await engine.sql("CREATE VOLUME IF NOT EXISTS v");

  const start: StreamLab["start"] = async (input, writer = {}) => {
    const { runId } = await engine.request("startStream", {
      input,
      target: { table: "bronze" },
      trigger: { kind: "availableNow" },
      ...writer,
      options: { checkpointLocation: CHECKPOINT, ...writer.options },
    });
    return { runId };
  };

  return {
    ...engine,
    start,
    async land(files) {
      for (const [name, contents] of Object.entries(files)) await engine.put(`${IN}/${name}`, contents);
    },
    async cloudFiles(given = {}, schema, path = IN) {
      const defaults = {
        "cloudFiles.format": "csv",
        ...(schema === undefined && { "cloudFiles.schemaLocation": SCHEMAS }),
      };
      const options = { ...defaults, ...given };
      const read = {
        kind: "read",
        format: "cloudFiles",
        paths: [path],
        options,
        schema,
        isStreaming: true,
      } satisfies Relation;
      return { ...read, pinned: await pinRelation(read, engine.context) };
    },
    async load(input, writer) {
      const run = await start(input, writer);
      await engine.request("awaitStream", run);
      return engine.request("streamProgress", run);
    },
    remove: (path) => engine.files.apply([{ kind: "remove", path }]),
    noteIds: () => [...new Set(engine.notes.map(({ id }) => id))],
  };
}
