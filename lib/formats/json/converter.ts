/** Parsed JSON into columns of any type, rescuing what does not fit. */
import { notSupported, sparkError } from "@/lib/common/errors";
import type { ColumnBuilder, ListBuilder, StructBuilder } from "@/lib/sql/runtime/arrow-builder";
import { isNested, isNumeric, sameName, type DataType, type Field } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Findings } from "../findings";
import { noteNameInOtherCase } from "../notes/columns";
import { BadValueWatcher, oddValueWatcher } from "../notes/values";
import type { OptionSet } from "../options";
import { rescueKey } from "../rescue";
import type { RowSink } from "../row-sink";

import { compactJson } from "./compact";
import { jsonValueRules, tapeFor } from "./documents";
import { jsonNumberType } from "./infer";
import { NameIndex } from "./names";
import { quoteJson } from "./quote";
import { scalarConverter, type ScalarContext, type TokenConverter } from "./scalars";
import { ARRAY, FRACTION, INTEGER, NULL, OBJECT, STRING, type Tape } from "./tape";

/** One place in the schema. */
interface Column {
  type: DataType;
  builder: ColumnBuilder;
  convert: TokenConverter;
  isNested: boolean;
  /** Hears of each value that did not fit. */
  reject(token: number): void;
}

/** A name met in the documents. Without a column it is unknown, or known and unwanted. */
interface Member {
  key: Uint8Array;
  path: string[];
  column: Column | undefined;
  isRescued: boolean;
  isNew: boolean;
}

export class JsonConverter {
  readonly tape: Tape;
  /** Set when a value was lost, which makes its record malformed. */
  lostValue = false;
  /** The unknown members met so far, until the first record with some has been reported. */
  readonly newMembers: { path: string[]; token: number }[] = [];
  private readonly scalars: ScalarContext;

  constructor(
    private readonly options: OptionSet,
    private readonly sink: RowSink,
    private readonly findings: Findings,
    keepsSpelling: boolean,
  ) {
    this.tape = tapeFor(options);
    this.scalars = { tape: this.tape, rules: jsonValueRules(options), keepsSpelling, rescues: sink.layout.rescues };
  }

  /** Fills `builders` with one value each from an object. `otherNames` are neither read nor rescued. */
  objectConverter(
    fields: Field[],
    builders: ColumnBuilder[],
    path: string[] = [],
    otherNames: string[] = [],
  ): (token: number, row: number) => void {
    const { tape } = this;
    const columns = fields.map(({ name, type }, i) => this.column(type, builders[i], [...path, name]));
    const members = new NameIndex((name) => this.member([...path, name], fields, columns, otherNames));
    return (token, row) => {
      members.rewind();
      for (let name = tape.first(token), end = tape.after(token); name < end; name = tape.after(tape.after(name))) {
        const member = members.find(tape, name);
        const { column } = member;
        // Of two members with one name, the last counts.
        if (column && column.builder.length > row) column.builder.truncate(row);
        if (column) this.store(column, tape.after(name), member.key);
        else this.skipMember(member, tape.after(name));
      }
      for (const builder of builders) if (builder.length === row) builder.appendNull();
    };
  }

  column(type: DataType, builder: ColumnBuilder, path: string[]): Column {
    const { tape, findings } = this;
    const watcher = new BadValueWatcher(findings, { name: path.join("."), type }, this.sink);
    const watchesNumbers = findings.watchesDrift && isNumeric(type);
    const reject = (token: number): void => {
      if (watcher.isWatching) watcher.see(tape.text(token), tape.isString(token));
      if (watchesNumbers && (tape.kind(token) === INTEGER || tape.kind(token) === FRACTION)) {
        findings.mismatch(path, jsonNumberType(tape, token, this.options.flag("prefersDecimal")));
      }
    };
    return { type, builder, convert: this.converter(type, builder, path), isNested: isNested(type), reject };
  }

  private converter(type: DataType, builder: ColumnBuilder, path: string[]): TokenConverter {
    const { tape, findings, scalars } = this;
    if (type.kind === "array") {
      const list = builder as ListBuilder;
      const element = this.column(type.element, list.elements, [...path, "element"]);
      return (token) => tape.kind(token) === ARRAY && this.convertElements(list, element, token);
    }
    if (type.kind === "map") {
      if (type.key.kind !== "string") {
        const text = `Input schema "${sqlTypeName(type)}" can only contain STRING as a key type for a MAP.`;
        throw sparkError("INVALID_JSON_SCHEMA_MAP_TYPE", text, { sqlState: "22032" });
      }
      const list = builder as ListBuilder;
      const value = this.column(type.value, (list.elements as StructBuilder).fields[1], [...path, "value"]);
      return (token) => tape.kind(token) === OBJECT && this.convertEntries(list, value, token);
    }
    if (type.kind === "struct") {
      const struct = builder as StructBuilder;
      const convertObject = this.objectConverter(type.fields, struct.fields, path);
      return (token) => {
        if (tape.kind(token) !== OBJECT) return false;
        this.sink.rescued?.pushMark("{");
        convertObject(token, struct.length);
        this.sink.rescued?.pushMark("}");
        struct.endRow();
        return true;
      };
    }
    return scalarConverter(type, builder, scalars, oddValueWatcher(findings, path, scalars.rules.marks));
  }

  private member(path: string[], fields: Field[], columns: Column[], otherNames: string[]): Member {
    const name = path[path.length - 1];
    const { rescues } = this.sink.layout;
    const member = { key: rescueKey(name), path, column: undefined, isRescued: false, isNew: false };
    const exact = fields.findIndex((field) => field.name === name);
    if (exact >= 0) return { ...member, column: columns[exact] };
    if (otherNames.includes(name)) return member;
    const similar = fields.findIndex((field) => sameName(field.name, name));
    if (similar < 0)
      return { ...member, isRescued: rescues, isNew: !otherNames.some((other) => sameName(other, name)) };
    if (!this.options.flag("readerCaseSensitive")) return { ...member, column: columns[similar] };
    noteNameInOtherCase(this.findings, name, fields[similar].name, rescues);
    return { ...member, isRescued: rescues };
  }

  private skipMember({ key, path, isRescued, isNew }: Member, token: number): void {
    if (isNew && !this.findings.drift.newFields) this.newMembers.push({ path, token });
    if (isRescued) this.rescue(key, token);
  }

  /** Appends the token to the column, or else a null. */
  store(column: Column, token: number, key?: Uint8Array): void {
    if (this.append(column, token, key)) return;
    column.builder.appendNull();
    if (this.sink.rescued) this.rescue(key, token, !column.isNested);
    else this.lostValue = true;
  }

  /** What is rescued inside a nested value keeps its place: `{"user":{"age":"x"}}`. */
  private append(column: Column, token: number, key?: Uint8Array): boolean {
    if (this.tape.kind(token) === NULL && column.type.kind !== "variant") {
      column.builder.appendNull();
      return true;
    }
    const rescued = column.isNested ? this.sink.rescued : undefined;
    const [length, values] = [rescued?.length ?? 0, rescued?.values ?? 0];
    rescued?.begin(key);
    const fits = column.convert(token);
    if (rescued && (!fits || rescued.values === values)) [rescued.length, rescued.values] = [length, values];
    if (!fits) column.reject(token);
    return fits;
  }

  /** One element that does not fit makes the whole array null. */
  private convertElements(list: ListBuilder, element: Column, token: number): boolean {
    const { tape } = this;
    const rescued = element.isNested ? this.sink.rescued : undefined;
    rescued?.pushMark("[");
    for (let child = tape.first(token), end = tape.after(token); child < end; child = tape.after(child)) {
      const length = rescued?.length;
      if (!this.append(element, child)) return abandon(list);
      if (rescued && rescued.length === length) rescued.holdPlace();
    }
    rescued?.pushMark("]");
    list.endRow();
    return true;
  }

  private convertEntries(list: ListBuilder, value: Column, token: number): boolean {
    const { tape } = this;
    const entries = list.elements as StructBuilder;
    const rescued = value.isNested ? this.sink.rescued : undefined;
    const names = tape.children(token);
    const byText = new Map(names.map((name) => [tape.text(name), name]));
    if (byText.size < names.length) {
      if (this.sink.rescued) return false;
      const advice = "Spark keeps both values. Read it as STRING, or set rescuedDataColumn.";
      throw notSupported(`a MAP from JSON that repeats a name: ${tape.json(token).slice(0, 200)}`, advice);
    }
    rescued?.pushMark("{");
    for (const [text, name] of byText) {
      entries.fields[0].append(text);
      if (!this.append(value, tape.after(name), rescued && rescueKey(text))) return abandon(list);
      entries.endRow();
    }
    rescued?.pushMark("}");
    list.endRow();
    return true;
  }

  /** An object or array that met a scalar column is rescued as text, as on Databricks. */
  private rescue(key: Uint8Array | undefined, token: number, containersAsText = false): void {
    const { tape } = this;
    const { rescued } = this.sink;
    if (!rescued) return;
    const kind = tape.kind(token);
    rescued.begin(key);
    if (kind === STRING) return rescued.pushString(tape.bytes, tape.start(token), tape.end(token));
    if (tape.isStrictLiteral(token)) return rescued.pushLiteral(tape.bytes, tape.start(token), tape.end(token));
    const json = compactJson(tape, token, "asWritten");
    rescued.pushJson(containersAsText && (kind === OBJECT || kind === ARRAY) ? quoteJson(json) : json);
  }
}

function abandon(list: ListBuilder): false {
  list.truncate(list.length);
  return false;
}
