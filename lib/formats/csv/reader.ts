/** CSV records into columns, bound by position or by each file's header. */
import { sparkError } from "@/lib/common/errors";
import type { ColumnBuilder } from "@/lib/sql/runtime/arrow-builder";
import { isNumeric, sameName, type Field } from "@/lib/sql/types/data-type";
import { hasDigit, textAt } from "../bytes";
import type { Findings } from "../findings";
import { wholeOf } from "../lines";
import { noteHeaderAsRow, noteHeaderMismatch, noteNameInOtherCase, noteRaggedRow } from "../notes/columns";
import { CsvInspector, noteMixedEndings, noteOddQuoting } from "../notes/csv-layout";
import { BadValueWatcher, oddValueWatcher } from "../notes/values";
import type { OptionSet } from "../options";
import { rescueKey } from "../rescue";
import type { RowSink } from "../row-sink";

import { valueParser, type ValueParser, type ValueRules } from "../values/parser";
import { csvValueRules } from "./dialect";
import { numberType } from "./infer";
import { CsvRecords, positionalName } from "./records";

export interface CsvRequest {
  /** All the columns that the files are expected to hold. The sink may want only some. */
  fields: Field[];
  hasHeader: boolean;
  bindsByName: boolean;
  /** Columns that a file may hold although their values come from elsewhere. */
  ignoredNames: string[];
}

interface Column {
  field: Field;
  builder: ColumnBuilder;
  parse: ValueParser;
  watcher: BadValueWatcher;
}

/** What becomes of the value at one position of a record. With no column, it is rescued. */
interface Slot {
  position: number;
  key: Uint8Array;
  column: Column | undefined;
}

interface Binding {
  width: number;
  slots: Slot[];
  absent: ColumnBuilder[];
}

export class CsvReader {
  private readonly records: CsvRecords;
  private readonly rules: ValueRules;
  private readonly inspector: CsvInspector;
  private readonly columns: Map<Field, Column>;
  private readonly positional: Binding;
  /** With some columns left unread, Spark does not count a record's values. */
  private readonly countsValues: boolean;
  private last?: { header: Uint8Array; binding: Binding };

  constructor(
    private readonly options: OptionSet,
    private readonly request: CsvRequest,
    private readonly sink: RowSink,
    private readonly findings: Findings,
  ) {
    this.records = new CsvRecords(options);
    this.rules = csvValueRules(options);
    this.inspector = new CsvInspector(options, request.hasHeader, findings);
    this.columns = new Map(sink.layout.fields.map((field, i) => [field, this.columnFor(field, sink.builders[i])]));
    this.positional = this.bindByPosition();
    this.countsValues = this.columns.size === request.fields.length;
  }

  /** Gives the records that begin in `span`. The header is read wherever it is. */
  read(bytes: Uint8Array, span = wholeOf(bytes)): void {
    const { records, request, findings } = this;
    this.inspector.inspect(bytes);
    records.open(bytes, this.options.integer("skipRows"));
    if (!records.next()) return;
    const binding = request.hasHeader ? this.bindHeader() : this.positional;
    if (!request.hasHeader) {
      if (!this.last) this.inspectFirstRow();
      if (records.recordStart >= span.start && records.recordStart < span.end) this.convert(binding);
    }
    records.keepTo(span);
    while (records.next()) this.convert(binding);
    if (records.hasMixedEndings) noteMixedEndings(findings);
    if (records.oddQuoting) noteOddQuoting(findings, records.oddQuoting, this.options);
  }

  /** One record, for `from_csv`. */
  readRecord(bytes: Uint8Array): void {
    this.records.open(bytes);
    this.records.readRecord();
    this.convert(this.positional);
  }

  private columnFor(field: Field, builder: ColumnBuilder): Column {
    const { findings, rules } = this;
    const parse = valueParser(field.type, builder, rules, oddValueWatcher(findings, [field.name], rules.marks));
    return { field, builder, parse, watcher: new BadValueWatcher(findings, field, this.sink) };
  }

  private convert({ width, slots, absent }: Binding): void {
    const { records, sink } = this;
    const { rescued } = sink;
    let isMalformed = false;
    for (const { position, key, column } of slots) {
      if (!records.select(position)) {
        column?.builder.appendNull();
      } else if (!column?.parse(records.source, records.start, records.end)) {
        if (column) this.rejectValue(column);
        if (rescued) this.rescueValue(key);
        else isMalformed = true;
      }
    }
    for (const builder of absent) builder.appendNull();
    if (records.count !== width && !this.acceptsRagged(width)) isMalformed = true;
    sink.endRow(records.bytes, records.recordStart, records.recordEnd, isMalformed);
  }

  private rescueValue(key: Uint8Array): void {
    const { source, start, end } = this.records;
    this.sink.rescued?.begin(key);
    this.sink.rescued?.pushString(source, start, end);
  }

  private rejectValue({ field, builder, watcher }: Column): void {
    const { source, start, end } = this.records;
    builder.appendNull();
    if (watcher.isWatching) watcher.see(textAt(source, start, end));
    const mayWiden = this.findings.watchesDrift && isNumeric(field.type) && hasDigit(source, start, end);
    const found = mayWiden && numberType(source, start, end, this.rules);
    if (found) this.findings.mismatch([field.name], found);
  }

  private acceptsRagged(width: number): boolean {
    const { records, sink } = this;
    if (sink.losesMalformed) noteRaggedRow(this.findings, records, width, sink.layout.rescues);
    if (!sink.rescued || records.count < width) return !this.countsValues;
    for (let position = width; position < records.count; position++) {
      if (records.select(position)) this.rescueValue(rescueKey(positionalName(position)));
    }
    return true;
  }

  private bindByPosition(): Binding {
    const { fields } = this.request;
    const slots = fields.map((field, position) => ({
      position,
      key: rescueKey(field.name),
      column: this.columns.get(field),
    }));
    return { width: fields.length, slots: slots.filter(({ column }) => column), absent: [] };
  }

  private bindHeader(): Binding {
    const { records, request, last } = this;
    if (last && records.isRecord(last.header)) return last.binding;
    const names = records.columnNames();
    if (!request.bindsByName) this.checkHeader(names);
    const binding = request.bindsByName ? this.bindByName(names) : this.positional;
    this.last = { header: records.recordBytes().slice(), binding };
    return binding;
  }

  private bindByName(names: string[]): Binding {
    const { request, sink, findings } = this;
    const isCaseSensitive = sink.layout.rescues && this.options.flag("readerCaseSensitive");
    const fields = new Map(request.fields.map((field) => [field.name.toLowerCase(), field]));
    const slots: Slot[] = [];
    const unknown: string[] = [];
    for (const [position, name] of names.entries()) {
      if (request.ignoredNames.some((ignored) => sameName(ignored, name))) continue;
      const field = fields.get(name.toLowerCase());
      const isBound = field !== undefined && (field.name === name || !isCaseSensitive);
      if (!field) unknown.push(name);
      else if (!isBound) noteNameInOtherCase(findings, name, field.name, true);
      const column = isBound ? this.columns.get(field) : undefined;
      if (column || (!isBound && sink.rescued)) slots.push({ position, key: rescueKey(name), column });
    }
    if (unknown.length > 0) findings.newFields(unknown);
    this.inspector.inspectUnknownNames(unknown, request.fields);
    const bound = new Set(slots.map(({ column }) => column));
    const absent = [...this.columns.values()].filter((column) => !bound.has(column)).map(({ builder }) => builder);
    return { width: names.length, slots, absent };
  }

  private checkHeader(names: string[]): void {
    const expected = this.request.fields.map(({ name }) => name);
    if (names.length === expected.length && names.every((name, i) => sameName(name, expected[i]))) return;
    if (this.options.flag("enforceSchema")) return noteHeaderMismatch(this.findings, names, expected);
    throw sparkError(
      "CSV_HEADER_MISMATCH",
      `CSV header does not conform to the schema.\n Header: ${names.join(", ")}\n Schema: ${expected.join(", ")}`,
      { exception: "IllegalArgumentException" },
    );
  }

  private inspectFirstRow(): void {
    const { records, request, findings, positional } = this;
    this.last = { header: records.recordBytes().slice(), binding: positional };
    const texts = records.texts();
    if (texts.length > 0 && texts.every((text) => request.fields.some(({ name }) => sameName(name, text)))) {
      noteHeaderAsRow(findings);
    }
    const { width } = positional;
    if (findings.watchesDrift && texts.length > width) {
      findings.newFields(texts.slice(width).map((_, i) => positionalName(width + i)));
    }
  }
}
