/** Loads every format that is read a record at a time: all but Parquet. */
import { CsvReader } from "@/lib/formats/csv/reader";
import type { Findings } from "@/lib/formats/findings";
import { JsonReader } from "@/lib/formats/json/reader";
import { forEachLine, lineSeparator, type Span } from "@/lib/formats/lines";
import { RowSink, type RowLayout, type RowListener } from "@/lib/formats/row-sink";
import { toMicros } from "@/lib/formats/values/dates";
import type { BytesBuilder } from "@/lib/sql/runtime/arrow-builder";
import { intColumn, streamOf } from "@/lib/sql/runtime/arrow-ipc";
import type { Value } from "@/lib/sql/values/value";
import type { DataFile } from "../listing";
import { columnRoles, hasHeader, readerOptions, type ReadPlan } from "../read-plan";
import { endingOf, type Chunk, type InputFile, type Loader, type RowCounts } from "./loader";

type RecordReader = (bytes: Uint8Array, file: DataFile, span?: Span) => void;

export function recordReader(plan: ReadPlan, sink: RowSink, findings: Findings): RecordReader {
  const roles = columnRoles(plan);
  const options = readerOptions(plan.format, plan.options);
  const { fields, rescues } = sink.layout;
  if (plan.format === "csv") {
    const request = {
      fields: plan.schema.fields.filter(
        (each) => roles.data.includes(each) || plan.shadowedColumns?.includes(each.name),
      ),
      hasHeader: hasHeader(options, plan.isInferred),
      bindsByName: plan.isInferred || rescues || options.flag("mergeSchema"),
      ignoredNames: plan.partitionColumns,
    };
    const reader = new CsvReader(options, request, sink, findings);
    return (bytes, _, span) => reader.read(bytes, span);
  }
  if (plan.format === "json") {
    const otherNames = plan.schema.fields.filter((each) => !fields.includes(each) && each !== roles.rescued);
    const reader = new JsonReader(
      options,
      otherNames.map(({ name }) => name),
      sink,
      findings,
    );
    return (bytes, _, span) => reader.read(bytes, span);
  }
  if (plan.format === "text") {
    const [builder] = sink.builders as (BytesBuilder | undefined)[];
    return (bytes, _, span) => {
      const addRow = (start: number, end: number): void => {
        builder?.appendBytes(bytes, start, end);
        sink.endRow(bytes, start, end, false);
      };
      if (!options.flag("wholeText")) forEachLine(bytes, lineSeparator(options), addRow, span);
      else if (bytes.length > 0) addRow(0, bytes.length);
    };
  }
  return (bytes, file) => {
    if (bytes.length === 0) return;
    const values: Record<string, Value> = {
      path: `dbfs:${file.path}`,
      modificationtime: toMicros(file.modifiedAt),
      length: BigInt(bytes.length),
      content: bytes,
    };
    fields.forEach(({ name }, i) => sink.builders[i].append(values[name.toLowerCase()]));
    sink.endRow(bytes, 0, bytes.length, false);
  };
}

export class RecordLoader implements Loader {
  private readonly sink: RowSink;
  private readonly read: RecordReader;
  private readonly chunks: Chunk[] = [];
  /** Where each file's rows begin among those not yet flushed. */
  private runs: { fileNumber: number; start: number }[] = [];

  constructor(
    private readonly plan: ReadPlan,
    layout: RowLayout,
    findings: Findings,
    listener: Pick<RowListener, "onBadRecord"> & { onProgress?(rows: number): void },
  ) {
    const onFull = (): void => {
      this.flush();
      listener.onProgress?.(this.sink.totalRows);
    };
    this.sink = new RowSink(layout, { onBadRecord: listener.onBadRecord, onFull });
    this.read = recordReader(plan, this.sink, findings);
  }

  add(bytes: Uint8Array, file: InputFile, span: Span): RowCounts {
    const { sink } = this;
    const { totalRows, rescuedRows } = sink;
    this.runs.push({ fileNumber: file.number, start: sink.length });
    if (sink.rescued) sink.rescued.ending = endingOf(this.plan, file);
    this.read(bytes, file, span);
    return { rows: sink.totalRows - totalRows, rescued: sink.rescuedRows - rescuedRows };
  }

  finish(): Chunk[] {
    this.sink.discardRow();
    if (this.sink.length > 0) this.flush();
    return this.chunks;
  }

  private flush(): void {
    const { sink, runs } = this;
    const numbers = new Int32Array(sink.length);
    runs.forEach(({ fileNumber, start }, i) => numbers.fill(fileNumber, start, runs[i + 1]?.start));
    this.chunks.push({ stream: streamOf([[...sink.columns(), intColumn(numbers)]]), rowCount: sink.length });
    sink.clear();
    this.runs = runs.slice(-1).map(({ fileNumber }) => ({ fileNumber, start: 0 }));
  }
}
