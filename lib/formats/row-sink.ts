/** Where every reader puts its rows, and what the parser mode does with a malformed one. */
import type { Data } from "apache-arrow";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { columnBuilder, type BytesBuilder, type ColumnBuilder } from "@/lib/sql/runtime/arrow-builder";
import { STRING, type Field } from "@/lib/sql/types/data-type";
import { textAt } from "./bytes";
import { RescuedData } from "./rescue";

export interface RowLayout {
  /** The data columns to fill. A reader skips the rest, so a bad value there goes unnoticed, as in Spark. */
  fields: Field[];
  keepsCorruptRecords: boolean;
  /** Rescued values do not make their record malformed. */
  rescues: boolean;
  mode: string;
}

export interface RowListener {
  /** Takes the finished rows, after which the sink starts afresh. */
  onFull?(): void;
  /** Receives each malformed record, which is then left out. */
  onBadRecord?(record: string): void;
  /** Hears where each row began in its file. */
  onRow?(start: number): void;
}

/** Rows are handed on in small chunks, so that the builders use the same memory again and again. */
const CHUNK_BYTES = 2 * 1024 * 1024;
const CHUNK_ROWS = 16_384;

export class RowSink {
  readonly builders: ColumnBuilder[];
  readonly corruptRecords?: BytesBuilder;
  /** The rescued data of the row being read. */
  readonly rescued?: RescuedData;
  /** The rows not yet taken. */
  length = 0;
  totalRows = 0;
  rescuedRows = 0;
  private readonly rescuedColumn?: BytesBuilder;
  private readonly allBuilders: ColumnBuilder[];
  private pendingBytes = 0;

  constructor(
    readonly layout: RowLayout,
    private readonly listener: RowListener = {},
  ) {
    this.builders = layout.fields.map(({ type }) => columnBuilder(type));
    if (layout.keepsCorruptRecords) this.corruptRecords = columnBuilder(STRING) as BytesBuilder;
    if (layout.rescues) {
      this.rescued = new RescuedData();
      this.rescuedColumn = columnBuilder(STRING) as BytesBuilder;
    }
    this.allBuilders = [...this.builders, this.corruptRecords, this.rescuedColumn].filter((each) => each !== undefined);
  }

  get keepsMalformedRows(): boolean {
    return this.layout.mode === "PERMISSIVE" && !this.listener.onBadRecord;
  }

  /** Whether a malformed record leaves nothing behind but nulls. */
  get losesMalformed(): boolean {
    return this.keepsMalformedRows && !this.corruptRecords;
  }

  /** Ends the row that was read from `bytes[start, end)`. Each builder must have gained one value. */
  endRow(bytes: Uint8Array, start: number, end: number, isMalformed: boolean): void {
    if (isMalformed && !this.keepsMalformedRows) return this.rejectRow(bytes, start, end);
    if (isMalformed) this.corruptRecords?.appendBytes(bytes, start, end);
    else this.corruptRecords?.appendNull();
    if (this.rescuedColumn && this.rescued?.moveTo(this.rescuedColumn)) this.rescuedRows++;
    this.listener.onRow?.(start);
    this.totalRows++;
    this.pendingBytes += end - start;
    if (++this.length >= CHUNK_ROWS || this.pendingBytes >= CHUNK_BYTES) this.listener.onFull?.();
  }

  /** Ends a record from which nothing could be read. */
  endBrokenRow(bytes: Uint8Array, start: number, end: number): void {
    this.discardRow();
    for (const builder of this.builders) builder.appendNull();
    this.endRow(bytes, start, end, true);
  }

  /** The data columns, then any corrupt-record and rescue columns. They are valid until `clear`. */
  columns(): Data[] {
    return this.allBuilders.map((builder) => builder.finish());
  }

  clear(): void {
    for (const builder of this.allBuilders) builder.truncate(0);
    this.length = this.pendingBytes = 0;
  }

  /** Forgets the values of the row being read. */
  discardRow(): void {
    for (const builder of this.builders) builder.truncate(this.length);
    if (this.rescued) this.rescued.length = 0;
  }

  private rejectRow(bytes: Uint8Array, start: number, end: number): void {
    if (this.layout.mode === "FAILFAST") throw malformedRecord(textAt(bytes, start, Math.min(end, start + 1000)));
    this.listener.onBadRecord?.(textAt(bytes, start, end));
    this.discardRow();
  }
}

function malformedRecord(record: string): SparkError {
  return sparkError(
    "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
    `Malformed records are detected in record parsing: ${record}.\nParse Mode: FAILFAST. ` +
      "To process malformed records as null result, try setting the option 'mode' as 'PERMISSIVE'.",
    { exception: "SparkException", sqlState: "22023" },
  );
}
