/** Columns that have come from Python, laid out as layout.ts says, into Arrow. */
import type { Data } from "apache-arrow";
import { sum } from "@/lib/common/sum";
import { startsWithAt } from "@/lib/formats/bytes";
import {
  columnBuilder,
  type BytesBuilder,
  type ColumnBuilder,
  type ListBuilder,
  type StructBuilder,
} from "@/lib/sql/runtime/arrow-builder";
import type { DataType } from "@/lib/sql/types/data-type";
import { MICROS_PER_SECOND, SECONDS_PER_DAY, toEpochDays } from "@/lib/sql/values/calendar";
import { decimalFromText } from "@/lib/sql/values/wire";
import { CLOCK_FIELDS, NUMBER_ARRAYS } from "./layout";
import { PartReader } from "./parts";

/** Appends a column's next value to its builder. */
type AppendNext = () => void;

export function unpackColumns(bytes: Uint8Array, types: DataType[], count: number): Data[] {
  const parts = new PartReader(bytes);
  return types.map((type) => {
    const builder = columnBuilder(type);
    repeat(count, columnAppender(parts, type, count, builder));
    return builder.finish();
  });
}

function repeat(count: number, appendNext: AppendNext): void {
  for (let i = 0; i < count; i++) appendNext();
}

function columnAppender(parts: PartReader, type: DataType, count: number, builder: ColumnBuilder): AppendNext {
  const isPresent = parts.next(Uint8Array);
  const presentCount = isPresent.length > 0 ? sum(isPresent) : count;
  if (presentCount === 0) return () => builder.appendNull();
  const appendPresent = presentAppender(parts, type, presentCount, builder);
  let row = 0;
  return presentCount === count ? appendPresent : () => (isPresent[row++] ? appendPresent() : builder.appendNull());
}

function presentAppender(parts: PartReader, type: DataType, count: number, builder: ColumnBuilder): AppendNext {
  let next = 0;
  switch (type.kind) {
    case "string":
    case "variant":
      return textAppender(parts, builder as BytesBuilder);
    case "decimal": {
      const texts = parts.nextTexts();
      return () => builder.append(decimalFromText(texts[next++], type));
    }
    case "timestamp":
    case "timestampNtz":
      return clockAppender(parts, builder);
    case "binary": {
      const [lengths, bytes] = [parts.next(Int32Array), parts.next(Uint8Array)];
      let end = 0;
      return () => (builder as BytesBuilder).appendBytes(bytes, end, (end += lengths[next++]));
    }
    case "array":
    case "map": {
      const list = builder as ListBuilder;
      const lengths = parts.next(Int32Array);
      const appendElement =
        type.kind === "array"
          ? columnAppender(parts, type.element, sum(lengths), list.elements)
          : recordAppender(parts, [type.key, type.value], sum(lengths), list.elements as StructBuilder);
      return () => {
        repeat(lengths[next++], appendElement);
        list.endRow();
      };
    }
    case "struct": {
      const types = type.fields.map((each) => each.type);
      return types.length > 0
        ? recordAppender(parts, types, count, builder as StructBuilder)
        : () => builder.append([]);
    }
    case "null":
    case "yearMonthInterval":
    case "calendarInterval":
      throw new Error(`Python has no values of ${type.kind}`);
    default: {
      const numbers = parts.next<ArrayLike<number | bigint>>(NUMBER_ARRAYS[type.kind]);
      return () => builder.append(numbers[next++]);
    }
  }
}

function textAppender(parts: PartReader, builder: BytesBuilder): AppendNext {
  const [separator, bytes] = [parts.next(Uint8Array), parts.next(Uint8Array)];
  let start = 0;
  return () => {
    let end = start;
    while (end < bytes.length && !startsWithAt(bytes, end, separator)) end++;
    builder.appendBytes(bytes, start, end);
    start = end + separator.length;
  };
}

function clockAppender(parts: PartReader, builder: ColumnBuilder): AppendNext {
  const [years, months, days, hours, minutes, seconds, micros] = CLOCK_FIELDS.map(() => parts.next(Int32Array));
  let next = 0;
  return () => {
    const i = next++;
    const midnight = toEpochDays(years[i], months[i], days[i]) * SECONDS_PER_DAY;
    const second = midnight + hours[i] * 3600 + minutes[i] * 60 + seconds[i];
    builder.append(BigInt(second) * MICROS_PER_SECOND + BigInt(micros[i]));
  };
}

function recordAppender(parts: PartReader, types: DataType[], count: number, builder: StructBuilder): AppendNext {
  const fields = types.map((type, i) => columnAppender(parts, type, count, builder.fields[i]));
  return () => {
    for (const appendField of fields) appendField();
    builder.endRow();
  };
}
