import { BOOLEAN, DATE, DOUBLE, field, NULL, STRING, structOf, TIMESTAMP } from "@/lib/sql/types/data-type";
import type { DataType, StructType } from "@/lib/sql/types/data-type";
import { parseDecimal } from "@/lib/sql/values/decimal";
import { asciiDigits } from "@/lib/sql/values/number-text";
import { textAt } from "../bytes";
import type { Findings } from "../findings";
import { CsvInspector } from "../notes/csv-layout";
import { noteUntypedValue } from "../notes/values";
import type { OptionSet } from "../options";
import { commonScalarType, decimalTypeOf, integerType } from "../values/infer-value";
import { ENGLISH_MARKS, isPlainFraction, readDecimal } from "../values/numbers";
import { readBoolean, readFloating, type ValueRules } from "../values/parser";
import { csvValueRules } from "./dialect";
import { CsvRecords, positionalName } from "./records";

export interface CsvInference {
  hasHeader: boolean;
  infersTypes: boolean;
  /** Every file's header counts. Otherwise the first file names the columns of all. */
  mergesFiles: boolean;
}

interface Column {
  name: string;
  type: DataType;
}

/** The narrowest numeric type of a CSV value. */
export function numberType(bytes: Uint8Array, start: number, end: number, rules: ValueRules): DataType | undefined {
  return integerType(bytes, start, end) ?? decimalOrDouble(bytes, start, end, rules);
}

function decimalOrDouble(bytes: Uint8Array, start: number, end: number, rules: ValueRules): DataType | undefined {
  if (isPlainFraction(bytes, start, end) && rules.marks.point === ".") return DOUBLE;
  const text = textAt(bytes, start, end);
  // Reading drops the commas of an English number, but inference does not.
  const value = rules.marks === ENGLISH_MARKS ? parseDecimal(asciiDigits(text)) : readDecimal(text, rules.marks);
  if (value?.scale === 0) return decimalTypeOf(value);
  return readFloating(bytes, start, end, rules) === undefined ? undefined : DOUBLE;
}

export class CsvSchemaFinder {
  private readonly columns = new Map<string, Column>();
  private readonly records: CsvRecords;
  private readonly rules: ValueRules;
  private readonly inspector: CsvInspector;
  private readonly prefersDate: boolean;
  private first?: { record: Uint8Array; columns: Column[] };

  constructor(
    private readonly options: OptionSet,
    private readonly request: CsvInference,
    private readonly findings: Findings,
  ) {
    this.records = new CsvRecords(options);
    this.rules = csvValueRules(options);
    this.inspector = new CsvInspector(options, request.hasHeader, findings);
    this.prefersDate = options.flag("preferDate");
  }

  /** Whether further files could change the schema. */
  get wantsMore(): boolean {
    return !this.first || this.request.mergesFiles || this.openPositions(this.first.columns).length > 0;
  }

  add(bytes: Uint8Array): void {
    const { records, request } = this;
    this.inspector.inspect(bytes);
    records.open(bytes, this.options.integer("skipRows"));
    if (!records.next()) return;
    const columns = this.columnsOfFile();
    // Spark knows a header by its text, so one that differs from the first file's counts as data.
    const header = request.mergesFiles || this.options.flag("multiLine") ? records.recordBytes() : this.first?.record;
    let open = this.openPositions(columns);
    for (let hasRecord = true; hasRecord && open.length > 0; hasRecord = records.next()) {
      if (request.hasHeader && header && records.isRecord(header)) continue;
      if (!this.widen(columns, open)) open = this.openPositions(columns);
    }
  }

  /** One record, for `schema_of_csv`. */
  addRecord(bytes: Uint8Array): void {
    this.records.open(bytes);
    this.records.readRecord();
    const columns = this.columnsOfFile();
    this.widen(columns, this.openPositions(columns));
  }

  schema(): StructType {
    return structOf([...this.columns.values()].map(({ name, type }) => field(name, type === NULL ? STRING : type)));
  }

  private columnsOfFile(): Column[] {
    const { records, request, first } = this;
    if (first && (!request.mergesFiles || records.isRecord(first.record))) return first.columns;
    const names = request.hasHeader ? records.columnNames() : records.texts().map((_, index) => positionalName(index));
    const columns = names.map((name) => {
      const column = this.columns.get(name.toLowerCase()) ?? { name, type: request.infersTypes ? NULL : STRING };
      this.columns.set(name.toLowerCase(), column);
      return column;
    });
    this.first ??= { record: records.recordBytes().slice(), columns };
    return columns;
  }

  /** The columns that are not yet STRING, the only ones worth looking at. */
  private openPositions(columns: Column[]): number[] {
    return [...columns.keys()].filter((position) => columns[position].type !== STRING);
  }

  /** Returns whether all of the `open` columns are still open. */
  private widen(columns: Column[], open: number[]): boolean {
    const { records, rules } = this;
    let stayOpen = true;
    for (const position of open) {
      if (!records.select(position) || records.start === records.end) continue;
      const column = columns[position];
      const found = this.typeOf(records.source, records.start, records.end, column.type);
      if (found === column.type) continue;
      const wasTyped = column.type !== NULL;
      const mixesPatterns = rules.dates.hasPattern && column.type === DATE;
      column.type = mixesPatterns ? STRING : commonScalarType(column.type, found);

      if (column.type !== STRING) continue;
      const text = textAt(records.source, records.start, records.end);
      noteUntypedValue(this.findings, column.name, text, wasTyped && !records.oddQuoting);
      stayOpen = false;
    }
    return stayOpen;
  }

  /** Spark tries types in a fixed order, from the column's type so far onwards. */
  private typeOf(bytes: Uint8Array, start: number, end: number, soFar: DataType): DataType {
    const { rules } = this;
    if (soFar === BOOLEAN) return readBoolean(bytes, start, end) === undefined ? STRING : BOOLEAN;
    if (soFar === DOUBLE) {
      return isPlainFraction(bytes, start, end) || readFloating(bytes, start, end, rules) !== undefined
        ? DOUBLE
        : STRING;
    }
    const numberOf = soFar.kind === "decimal" ? decimalOrDouble : numberType;
    const number = soFar === DATE || soFar === TIMESTAMP ? undefined : numberOf(bytes, start, end, rules);
    if (number) return number;
    if (soFar !== TIMESTAMP && this.prefersDate && rules.dates.exactDate(bytes, start, end) !== undefined) return DATE;
    if (rules.dates.timestamp(bytes, start, end) !== undefined) return TIMESTAMP;
    return readBoolean(bytes, start, end) === undefined ? STRING : BOOLEAN;
  }
}
