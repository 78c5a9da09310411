import type { Note } from "@/lib/common/note";
import { sameType, type DataType } from "@/lib/sql/types/data-type";

/** How the files differ from the schema. Auto Loader evolves the schema from this. */
export interface Drift {
  /** The first unknown columns or nested fields. For JSON, `record` holds them with their values. */
  newFields?: { file: string; names: string[]; record?: string };
  /** Each distinct type that did not fit a numeric column. A path reads as in `schemaHints`. */
  mismatches: { file: string; path: string[]; found: DataType }[];
}

export interface Noticed {
  notes: Note[];
  drift: Drift;
}

/** What a read notices besides its rows. */
export class Findings {
  /** The path of the file being read. */
  file = "";
  /** That file had bytes that are no character, and a JSON record with one of those is broken. */
  breaksOnUnreadable = false;
  readonly drift: Drift = { mismatches: [] };
  private readonly texts = new Map<string, string>();

  constructor(readonly watchesDrift = false) {}

  get notes(): Note[] {
    return [...this.texts].map(([id, text]) => ({ id, text }));
  }

  get noticed(): Noticed {
    return { notes: this.notes, drift: this.drift };
  }

  /** Takes in what was noticed in later files. */
  absorb({ notes, drift }: Noticed): void {
    for (const { id, text } of notes) this.note(id, text);
    if (drift.newFields) this.drift.newFields ??= drift.newFields;
    for (const { path, found, file } of drift.mismatches) this.mismatch(path, found, file);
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

  mismatch(path: string[], found: DataType, file = this.file): void {
    const isSame = (other: Drift["mismatches"][number]) =>
      sameType(other.found, found) &&
      other.path.length === path.length &&
      other.path.every((step, i) => step === path[i]);
    if (!this.drift.mismatches.some(isSame)) this.drift.mismatches.push({ file, path, found });
  }
}
