/** Columns that have come from Python, laid out as layout.ts says. */
import type { DataType, DecimalType } from "@/lib/sql/types/data-type";
import { MICROS_PER_SECOND, SECONDS_PER_DAY, toEpochDays } from "@/lib/sql/values/calendar";
import type { Value } from "@/lib/sql/values/value";
import { decimalFromText } from "@/lib/sql/values/wire";
import { CLOCK_FIELDS, NUMBER_ARRAYS } from "./layout";
import { PartReader } from "./parts";

/** `Array.from` with a function takes several times as long. */
function listOf<T>(count: number, valueAt: (index: number) => T): T[] {
  const list = new Array<T>(count);
  for (let i = 0; i < count; i++) list[i] = valueAt(i);
  return list;
}

export class ColumnReader {
  private readonly parts: PartReader;

  constructor(
    bytes: Uint8Array,
    private readonly readDecimal: (text: string, type: DecimalType) => Value = decimalFromText,
  ) {
    this.parts = new PartReader(bytes);
  }

  column(type: DataType, count: number): Value[] {
    const isPresent = this.parts.next(Uint8Array);
    const presentCount = isPresent.length > 0 ? isPresent.reduce((total, one) => total + one) : count;
    const present = presentCount > 0 ? this.present(type, presentCount) : [];
    let next = 0;
    return presentCount === count ? present : listOf(count, (i) => (isPresent[i] ? present[next++] : null));
  }

  /** The next columns, one for each type, as rows. */
  records(types: DataType[], count: number): Value[][] {
    const columns = types.map((type) => this.column(type, count));
    return listOf(count, (i) => columns.map((column) => column[i]));
  }

  private present(type: DataType, count: number): Value[] {
    const { parts } = this;
    switch (type.kind) {
      case "string":
      case "variant":
        return parts.nextTexts();
      case "decimal":
        return parts.nextTexts().map((text) => this.readDecimal(text, type));
      case "timestamp":
      case "timestampNtz":
        return this.clocks(count);
      case "binary":
        return this.grouped(() => parts.next(Uint8Array));
      case "array":
        return this.grouped((total) => this.column(type.element, total));
      case "map":
        return this.grouped((total) => this.records([type.key, type.value], total));
      case "struct":
        return this.records(
          type.fields.map((each) => each.type),
          count,
        );
      case "null":
      case "yearMonthInterval":
      case "calendarInterval":
        throw new Error(`Python has no values of ${type.kind}`);
      default: {
        const numbers = parts.next<ArrayLike<number | bigint>>(NUMBER_ARRAYS[type.kind]);
        if (type.kind === "boolean") return listOf(count, (i) => numbers[i] === 1);
        return listOf(count, type.kind === "float" ? (i) => Math.fround(Number(numbers[i])) : (i) => numbers[i]);
      }
    }
  }

  private clocks(count: number): bigint[] {
    const [years, months, days, hours, minutes, seconds, micros] = CLOCK_FIELDS.map(() => this.parts.next(Int32Array));
    return listOf(count, (i) => {
      const midnight = toEpochDays(years[i], months[i], days[i]) * SECONDS_PER_DAY;
      return BigInt(midnight + hours[i] * 3600 + minutes[i] * 60 + seconds[i]) * MICROS_PER_SECOND + BigInt(micros[i]);
    });
  }

  /** Reads lengths, then everything that they count, and cuts it up. */
  private grouped(readAll: (total: number) => Value[] | Uint8Array): Value[] {
    const lengths = this.parts.next(Int32Array);
    const all = readAll(lengths.reduce((total, length) => total + length));
    let end = 0;
    return listOf(lengths.length, (i) => all.slice(end, (end += lengths[i])));
  }
}
