import { encodeText } from "@/lib/common/text";
import { equalsAt, NO_BYTES } from "../bytes";
import type { OptionSet } from "../options";
import { csvDialect } from "./dialect";
import { CsvTokenizer } from "./tokenizer";

export const positionalName = (index: number): string => `_c${index}`;

/** CSV records with the options for nulls and empty values applied. */
export class CsvRecords extends CsvTokenizer {
  /** The value that `select` last chose. */
  source = NO_BYTES;
  start = 0;
  end = 0;
  private readonly nullText: string;
  private readonly nullValue: Uint8Array;
  private readonly emptyValue: Uint8Array;

  constructor(options: OptionSet) {
    super(csvDialect(options));
    this.nullText = options.text("nullValue") ?? "";
    this.nullValue = encodeText(this.nullText);
    this.emptyValue = encodeText(options.text("emptyValue") ?? "");
  }

  /** Points at the record's value at `index`. False when it is null or the record is too short. */
  select(index: number): boolean {
    if (index >= this.count) return false;
    this.source = this.sourceOf(index);
    this.start = this.starts[index];
    this.end = this.ends[index];
    if (this.start === this.end) {
      if (!this.isQuoted(index)) return false;
      this.source = this.emptyValue;
      this.start = 0;
      this.end = this.emptyValue.length;
    }
    return !equalsAt(this.source, this.start, this.end, this.nullValue);
  }

  /** The current record as column names. Blank ones are named by position, and repeated ones get it added. */
  columnNames(): string[] {
    const names = this.texts();
    const uses = new Map<string, number>();
    for (const name of names) uses.set(name.toLowerCase(), (uses.get(name.toLowerCase()) ?? 0) + 1);
    return names.map((name, index) => {
      if (name === "" || name === this.nullText) return positionalName(index);
      return uses.get(name.toLowerCase()) === 1 ? name : `${name}${index}`;
    });
  }

  /** The current record as it stands in the file. */
  recordBytes(): Uint8Array {
    return this.bytes.subarray(this.recordStart, this.recordEnd);
  }

  isRecord(record: Uint8Array): boolean {
    return equalsAt(this.bytes, this.recordStart, this.recordEnd, record);
  }
}
