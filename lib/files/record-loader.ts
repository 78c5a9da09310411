/** Loads every format that is read a record at a time: all but Parquet. */
import { CsvReader } from "@/lib/formats/csv/reader";
import type { Findings } from "@/lib/formats/findings";
import { JsonReader } from "@/lib/formats/json/reader";
import { forEachLine, lineSeparator } from "@/lib/formats/lines";
import { RowSink, type RowListener } from "@/lib/formats/row-sink";
import { tableFromColumns, type BytesBuilder } from "@/lib/sql/runtime/arrow-builder";
import type { Value } from "@/lib/sql/values/value";
import { modifiedMicros } from "./file-columns";
import { hasHeader, readerOptions } from "./infer";
import type { DataFile } from "./listing";
import type { ColumnRoles, ReadPlan } from "./read-plan";
import { fileNumberColumn, type Loader, type RowTable } from "./row-table";

type RecordReader = (bytes: Uint8Array, file: DataFile) => void;

export function recordReader(plan: ReadPlan, roles: ColumnRoles, sink: RowSink, findings: Findings): RecordReader {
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
    return (bytes) => reader.read(bytes);
  }
  if (plan.format === "json") {
    const otherNames = plan.schema.fields.filter((each) => !fields.includes(each) && each !== roles.rescued);
    const reader = new JsonReader(
      options,
      otherNames.map(({ name }) => name),
      sink,
      findings,
    );
    return (bytes) => reader.read(bytes);
  }
  if (plan.format === "text") {
    const [builder] = sink.builders as (BytesBuilder | undefined)[];
    return (bytes) => {
      const addRow = (start: number, end: number): void => {
        builder?.appendBytes(bytes, start, end);
        sink.endRow(bytes, start, end, false);
      };
      if (!options.flag("wholeText")) forEachLine(bytes, lineSeparator(options), addRow);
      else if (bytes.length > 0) addRow(0, bytes.length);
    };
  }
  return (bytes, file) => {
    if (bytes.length === 0) return;
    const values: Record<string, Value> = {
      path: `dbfs:${file.path}`,
      modificationtime: modifiedMicros(file),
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
  /** Where each file's rows begin among those not yet flushed. */
  private runs: { fileNumber: number; start: number }[] = [];

  constructor(
    private readonly table: RowTable,
    private readonly files: DataFile[],
    readerFor: (sink: RowSink) => RecordReader,
    listener: Pick<RowListener, "onBadRecord"> & { onProgress(rows: number): void },
  ) {
    const onFull = (): void => {
      this.flush();
      listener.onProgress(this.sink.totalRows);
    };
    this.sink = new RowSink(table.layout, { onBadRecord: listener.onBadRecord, onFull });
    this.read = readerFor(this.sink);
  }

  add(bytes: Uint8Array, fileNumber: number): { rows: number; rescued: number } {
    const { sink } = this;
    const { totalRows, rescuedRows } = sink;
    this.runs.push({ fileNumber, start: sink.length });
    this.read(bytes, this.files[fileNumber - 1]);
    return { rows: sink.totalRows - totalRows, rescued: sink.rescuedRows - rescuedRows };
  }

  flush(): void {
    const { sink, table, runs } = this;
    const numbers = new Int32Array(sink.length);
    runs.forEach(({ fileNumber, start }, i) => numbers.fill(fileNumber, start, runs[i + 1]?.start));
    table.db.insert(table.name, table.schema, tableFromColumns([...sink.columns(), fileNumberColumn(numbers)]));
    sink.clear();
    this.runs = runs.slice(-1).map(({ fileNumber }) => ({ fileNumber, start: 0 }));
  }
}
