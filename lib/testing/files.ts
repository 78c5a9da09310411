import { testEngine, type TestEngine } from "./engine";

export type Contents = string | Uint8Array;

export interface FileLab extends TestEngine {
  /** Puts the files in a new folder and returns its path. */
  land(files: Record<string, Contents>): Promise<string>;
  /** The rows of `read_files` over these files, each keyed by column. Rescued data comes without its path. */
  read(files: Record<string, Contents>, options?: Record<string, unknown>): Promise<Record<string, unknown>[]>;
  /** The ids of the notes since the last `land`. */
  noteIds(): string[];
}

const sqlText = (value: unknown): string => `'${String(value).replace(/['\\]/g, "\\$&")}'`;

/** An engine for tests of the file readers. */
export async function fileLab(): Promise<FileLab> {
  const engine = await testEngine();
  let folders = 0;
  const land: FileLab["land"] = async (files) => {
    const folder = `/landing/${++folders}`;
    for (const [name, contents] of Object.entries(files)) await engine.put(`${folder}/${name}`, contents);
    engine.notes.length = 0;
    return folder;
  };
  const read: FileLab["read"] = async (files, options = {}) => {
    const named = Object.entries(options).map(([name, value]) => `, ${name} => ${sqlText(value)}`);
    const sql = `SELECT * FROM read_files(${sqlText(await land(files))}${named.join("")})`;
    const { schema, rows } = await engine.request("queryTable", { sql });
    const shown = (value: unknown) =>
      typeof value === "string" ? value.replace(/,"_file_path":"[^"]*"\}$/, "}") : value;
    return rows.map((row) => Object.fromEntries(schema.fields.map(({ name }, i) => [name, shown(row[i])])));
  };
  return { ...engine, land, read, noteIds: () => [...new Set(engine.notes.map(({ id }) => id))] };
}
