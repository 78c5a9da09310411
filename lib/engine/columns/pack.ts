/** Columns on their way to Python, laid out as layout.ts says. */
import type { DataType } from "@/lib/sql/types/data-type";
import { toCivilTime } from "@/lib/sql/values/calendar";
import { formatDecimalForPython } from "@/lib/sql/values/decimal";
import type { Value } from "@/lib/sql/values/value";
import { CLOCK_FIELDS, NUMBER_ARRAYS } from "./layout";
import type { PartWriter } from "./parts";

export function packColumn(parts: PartWriter, values: Value[], type: DataType): void {
  const hasNulls = values.includes(null);
  const isPresent = new Uint8Array(hasNulls ? values.length : 0);
  for (let i = 0; i < isPresent.length; i++) isPresent[i] = values[i] === null ? 0 : 1;
  parts.add(isPresent);
  const present = hasNulls ? values.filter((value) => value !== null) : values;
  if (present.length > 0) packPresent(parts, present, type);
}

function packPresent(parts: PartWriter, values: Value[], type: DataType): void {
  switch (type.kind) {
    case "string":
    case "variant":
      return parts.addTexts(values as string[]);
    case "decimal":
      return parts.addTexts(values.map((value) => formatDecimalForPython(value as bigint, type.scale)));
    case "timestamp":
    case "timestampNtz":
      return packClocks(parts, values as bigint[]);
    case "binary":
      return packBinaries(parts, values as Uint8Array[]);
    case "array":
      return packColumn(parts, flattened(parts, values as Value[][]), type.element);
    case "map":
      return packFields(parts, flattened(parts, values as Value[][]), [type.key, type.value]);
    case "struct":
      return packFields(
        parts,
        values,
        type.fields.map((each) => each.type),
      );
    case "null":
    case "yearMonthInterval":
    case "calendarInterval":
      return;
    default: {
      const numbers = new NUMBER_ARRAYS[type.kind](values.length);
      for (let i = 0; i < values.length; i++) numbers[i] = values[i] as never;
      return parts.add(numbers);
    }
  }
}

function packClocks(parts: PartWriter, timestamps: bigint[]): void {
  const fields = CLOCK_FIELDS.map(() => new Int32Array(timestamps.length));
  const [years, months, days, hours, minutes, seconds, micros] = fields;
  timestamps.forEach((timestamp, i) => {
    const time = toCivilTime(timestamp);
    years[i] = time.year;
    months[i] = time.month;
    days[i] = time.day;
    hours[i] = time.hour;
    minutes[i] = time.minute;
    seconds[i] = time.second;
    micros[i] = time.micro;
  });
  for (const field of fields) parts.add(field);
}

function packLengths(parts: PartWriter, groups: { length: number }[]): void {
  parts.add(new Int32Array(groups.map(({ length }) => length)));
}

function packBinaries(parts: PartWriter, binaries: Uint8Array[]): void {
  packLengths(parts, binaries);
  const bytes = new Uint8Array(binaries.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const binary of binaries) {
    bytes.set(binary, at);
    at += binary.length;
  }
  parts.add(bytes);
}

/** Packs the lengths of the lists, and gives all their elements. */
function flattened(parts: PartWriter, lists: Value[][]): Value[] {
  packLengths(parts, lists);
  const elements: Value[] = [];
  for (const list of lists) for (const element of list) elements.push(element);
  return elements;
}

function packFields(parts: PartWriter, records: Value[], types: DataType[]): void {
  types.forEach((type, i) => {
    const column = records.map((record) => (record as Value[])[i]);
    packColumn(parts, column, type);
  });
}
