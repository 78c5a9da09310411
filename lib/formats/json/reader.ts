/** JSON documents into rows: an object is one row, and an array of objects is several. */
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import type { Findings } from "../findings";
import type { Span } from "../lines";
import { JsonInspector } from "../notes/json-layout";
import type { OptionSet } from "../options";
import type { RowSink } from "../row-sink";
import { compactJson } from "./compact";
import { JsonConverter } from "./converter";
import { forEachDocument } from "./documents";
import { quoteJson } from "./quote";
import { salvage } from "./salvage";
import { ARRAY, OBJECT, ROOT } from "./tape";

export class JsonReader {
  private readonly converter: JsonConverter;
  private readonly inspector: JsonInspector;
  private readonly convertRecord: (token: number, row: number) => void;
  private readonly takesAnyValue: boolean;

  /** `otherNames` are the schema's columns that the sink does not want. */
  constructor(
    private readonly options: OptionSet,
    otherNames: string[],
    private readonly sink: RowSink,
    private readonly findings: Findings,
  ) {
    const converter = (this.converter = new JsonConverter(options, sink, findings, true));
    const { layout, builders } = sink;
    this.inspector = new JsonInspector(options, findings);
    this.takesAnyValue = options.has("singleVariantColumn");
    if (this.takesAnyValue) {
      const columns = layout.fields.map(({ name, type }, i) => converter.column(type, builders[i], [name]));
      this.convertRecord = (token) => columns.forEach((column) => converter.store(column, token));
    } else {
      this.convertRecord = converter.objectConverter(layout.fields, builders, [], otherNames);
    }
  }

  read(bytes: Uint8Array, span?: Span): void {
    const { tape } = this.converter;
    const visit = (isParsed: boolean, start: number, end: number): void => {
      if (isParsed && this.addRows(start, end)) {
        if (tape.rest) this.inspector.inspectRest(tape.rest);
      } else {
        this.addBrokenRow(
          bytes,
          start,
          end,
          !isParsed && !this.takesAnyValue && salvage(tape, this.sink.layout.fields, end),
        );
      }
    };
    forEachDocument(bytes, { tape, options: this.options, findings: this.findings }, visit, span);
  }

  private addBrokenRow(bytes: Uint8Array, start: number, end: number, isSalvaged: boolean): void {
    const { converter, sink } = this;
    const lost = isSalvaged ? "part" : "all";
    this.inspector.inspectBroken(bytes, start, end, sink.losesMalformed ? lost : undefined);
    if (!isSalvaged) return sink.endBrokenRow(bytes, start, end);
    this.convertRecord(ROOT, sink.length);
    converter.newMembers.length = 0;
    sink.endRow(bytes, start, end, true);
  }

  private addRows(start: number, end: number): boolean {
    const { tape } = this.converter;
    if (tape.kind(ROOT) === OBJECT || this.takesAnyValue) {
      this.addRow(ROOT, start, end);
      return true;
    }
    const records = tape.kind(ROOT) === ARRAY ? tape.children(ROOT) : [ROOT];
    if (records.some((record) => tape.kind(record) !== OBJECT)) return false;
    if (this.hasMalformed(records)) this.addMalformedRows(records, start, end);
    else for (const record of records) this.addRow(record, tape.start(record), tape.end(record));
    return true;
  }

  /** One bad value makes every row of its array malformed, which takes a trial run to know. */
  private hasMalformed(records: number[]): boolean {
    const { converter, sink } = this;
    if (sink.layout.rescues || sink.losesMalformed) return false;
    converter.lostValue = false;
    return records.some((record) => {
      this.convertRecord(record, sink.length);
      sink.discardRow();
      return converter.lostValue;
    });
  }

  private addMalformedRows(records: number[], start: number, end: number): void {
    const { converter, sink } = this;
    if (!sink.keepsMalformedRows) return sink.endBrokenRow(converter.tape.bytes, start, end);
    if (records.length * (end - start) > LIMITS.fileBytes) {
      throw limitExceeded(
        "The text of this JSON array, repeated as the corrupt record of each row,",
        megabytes(LIMITS.fileBytes),
      );
    }
    for (const record of records) {
      this.convertRecord(record, sink.length);
      sink.endRow(converter.tape.bytes, start, end, true);
    }
  }

  private addRow(token: number, start: number, end: number): void {
    const { converter, sink } = this;
    converter.lostValue = false;
    this.convertRecord(token, sink.length);
    if (converter.newMembers.length > 0) this.reportNewMembers();
    sink.endRow(converter.tape.bytes, start, end, converter.lostValue);
  }

  private reportNewMembers(): void {
    const { tape, newMembers } = this.converter;
    const values = new Map(newMembers.splice(0).map(({ path, token }) => [path.join("."), token]));
    const members = [...values].map(([name, token]) => `${quoteJson(name)}:${compactJson(tape, token, "asWritten")}`);
    this.findings.newFields([...values.keys()], `{${members}}`);
  }
}
