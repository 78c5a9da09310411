import type { Note } from "@/lib/common/note";
import type { DataType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";

/** How the files differ from the schema. Auto Loader evolves the schema from this. */
export interface Drift {
  /** The first unknown columns or nested fields. For JSON, `record` holds them with their values. */
  newFields?: { file: string; names: string[]; record?: string };
  /** Each distinct type that did not fit a numeric column. A path reads as in `schemaHints`. */
  mismatches: { file: string; path: string[]; found: DataType }[];
}

/** What a read notices besides its rows. */
export class Findings {
  /** The path of the file being read. */
  file = "";
  readonly drift: Drift = { mismatches: [] };
  private readonly texts = new Map<string, string>();
  private readonly mismatchKeys = new Set<string>();

  constructor(readonly watchesDrift = false) {}

  get notes(): Note[] {
    return [...this.texts].map(([id, text]) => ({ id, text }));
  }

  /** The file being read, as a note names it. */
  get fileName(): string {
    return `\`${this.file.slice(this.file.lastIndexOf("/") + 1)}\``;
  }

  has(id: string): boolean {
    return this.texts.has(id);
  }

  /** Keeps the first note of each kind. */
  note(id: string, text: string): void {
    if (!this.texts.has(id)) this.texts.set(id, text);
  }

  newFields(names: string[], record?: string): void {
    this.drift.newFields ??= { file: this.file, names, record };
  }

  mismatch(path: string[], found: DataType): void {
    const key = `${path.join("\0")}\0${simpleString(found)}`;
    if (this.mismatchKeys.has(key)) return;
    this.mismatchKeys.add(key);
    this.drift.mismatches.push({ file: this.file, path, found });
  }
}
