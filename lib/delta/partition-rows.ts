/** Sorts rows into partitions, for Delta tables and for folders of files alike. */
import type { Data } from "apache-arrow";
import { gather } from "@/lib/sql/runtime/arrow-gather";
import { getterOf } from "@/lib/sql/runtime/arrow-reader";
import { batchesOf, type ResultRows } from "@/lib/sql/runtime/result-rows";
import { isFloating, type DataType, type Field } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import type { Value } from "@/lib/sql/values/value";

const BATCH_ROWS = 16_384;

export interface Partition {
  /** The value of each key. Neither a folder nor Delta can tell an empty one from NULL. */
  texts: (string | null)[];
  rows: ResultRows;
}

/** The rows that have the same values in the first few keys. */
class Group {
  readonly picks: { columns: Data[]; rows: Int32Array }[] = [];
  /** Its rows of the batch in hand. */
  readonly pending: number[] = [];
  private readonly byValue = new Map<Value, Group>();
  private readonly byText = new Map<string | null, Group>();

  constructor(
    readonly texts: Partition["texts"] = [],
    private readonly lastValue: Value = null,
  ) {}

  /** The part of it that has `value` in the next key. */
  with(value: Value, type: DataType): Group {
    const known = this.byValue.get(value);
    if (known) return known;
    const text = (value !== null && valueToText(value, type, "cast")) || null;
    const group = this.byText.get(text) ?? new Group([...this.texts, text], text === null ? null : value);
    this.byText.set(text, group);
    // A Map tells bytes apart by identity, and cannot tell -0.0 from 0.0.
    if (!(value instanceof Uint8Array || (value === 0 && isFloating(type)))) this.byValue.set(value, group);
    return group;
  }

  /** Those with a value in every key, sorted, NULL last. */
  partitions(): Group[] {
    if (this.picks.length > 0) return [this];
    const isBefore = (a: Value, b: Value): boolean => a !== null && (b === null || a < b);
    const parts = [...this.byText.values()].sort((a, b) => (isBefore(a.lastValue, b.lastValue) ? -1 : 1));
    return parts.flatMap((part) => part.partitions());
  }
}

/** `keys` and `kept` are positions in `fields`. A partition has the `kept` columns of its rows, in their order. */
export function partitionRows(rows: ResultRows, fields: Field[], keys: number[], kept: number[]): Partition[] {
  if (kept.length === fields.length) return [{ texts: [], rows }];
  const all = new Group();
  for (const columns of batchesOf(rows)) {
    const readers = keys.map((key) => ({ get: getterOf(columns[key], fields[key].type), type: fields[key].type }));
    const met: Group[] = [];
    for (let row = 0; row < columns[0].length; row++) {
      let group = all;
      for (const { get, type } of readers) group = group.with(get(row), type);
      if (group.pending.push(row) === 1) met.push(group);
    }
    for (const group of met) group.picks.push({ columns, rows: new Int32Array(group.pending.splice(0)) });
  }
  return all.partitions().map(({ texts, picks }) => ({ texts, rows: { batches: gathered(picks, kept) } }));
}

function* gathered(picks: Group["picks"], kept: number[]): Generator<Data[]> {
  for (let start = 0, end = 0, count = 0; end < picks.length;) {
    count += picks[end++].rows.length;
    if (count < BATCH_ROWS && end < picks.length) continue;
    const some = picks.slice(start, end);
    yield kept.map((column) => gather(some.map(({ columns, rows }) => ({ data: columns[column], rows }))));
    [start, count] = [end, 0];
  }
}
