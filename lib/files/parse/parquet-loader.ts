/** Parquet columns bind by name. A column that is unknown or of another type is rescued, if rescue is on. */
import type { Data } from "apache-arrow";
import { canWiden } from "@/lib/delta/widening";
import type { Findings } from "@/lib/formats/findings";
import { jsonWriter } from "@/lib/formats/json/write";
import { noteNameInOtherCase } from "@/lib/formats/notes/columns";
import { OptionSet } from "@/lib/formats/options";
import { readParquet } from "@/lib/formats/parquet/read";
import { RescuedData, rescueKey, type RescueEnding } from "@/lib/formats/rescue";
import type { RowLayout } from "@/lib/formats/row-sink";
import { columnBuilder, type BytesBuilder } from "@/lib/sql/runtime/arrow-builder";
import { tableFromColumns } from "@/lib/sql/runtime/arrow-table";
import { intColumn, streamOf } from "@/lib/sql/runtime/arrow-ipc";
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import { findField, isNested, sameName, sameType, STRING, structOf } from "@/lib/sql/types/data-type";
import type { DataType, Field, StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import { readerOptions, type ReadPlan } from "../read-plan";
import { endingOf, type Chunk, type InputFile, type Loader, type RowCounts } from "./loader";
import { failedRead } from "./open-each";

const CHUNK_ROWS = 500_000;

/** Consecutive files of one schema, which make one chunk. */
interface Group {
  key: string;
  schema: StructType;
  /** For each wanted column, its position in the files, or -1. */
  positions: number[];
  rescuedPositions: number[];
  batches: Data[][];
  rows: number;
}

export class ParquetLoader implements Loader {
  private group?: Group;
  private readonly chunks: Chunk[] = [];

  constructor(
    private readonly plan: ReadPlan,
    private readonly layout: RowLayout,
    private readonly findings: Findings,
  ) {}

  add(bytes: Uint8Array, file: InputFile): RowCounts {
    if (bytes.length === 0) return { rows: 0, rescued: 0 };
    const { layout } = this;
    const needsAll = layout.rescues || this.findings.watchesDrift;
    const { schema, rows } = readParquet(bytes, needsAll ? undefined : layout.fields.map(({ name }) => name));
    const key = simpleString(schema);
    if (this.group?.key !== key || this.group.rows >= CHUNK_ROWS) this.flush();
    const group = (this.group ??= this.bind(key, schema));
    let rescued = 0;
    for (const { data, numRows } of rows.batches.filter((batch) => batch.numRows > 0)) {
      const columns = group.positions.map((at, i) => data.children[at] ?? nulls(layout.fields[i].type, numRows));
      if (layout.keepsCorruptRecords) columns.push(nulls(STRING, numRows));
      if (layout.rescues) {
        const column = rescuedData(group, data, endingOf(this.plan, file));
        rescued += numRows - column.nullCount;
        columns.push(column);
      }
      group.batches.push([...columns, intColumn(new Int32Array(numRows).fill(file.number))]);
    }
    group.rows += rows.numRows;
    return { rows: rows.numRows, rescued };
  }

  finish(): Chunk[] {
    this.flush();
    return this.chunks;
  }

  private flush(): void {
    const { group } = this;
    this.group = undefined;
    if (!group?.rows) return;
    const { fields } = this.layout;
    const types = fields.map(({ type }, i) => group.schema.fields[group.positions[i]]?.type ?? type);
    const isAsAsked = types.every((type, i) => sameType(type, fields[i].type));
    this.chunks.push({
      stream: streamOf(group.batches),
      rowCount: group.rows,
      foundTypes: isAsAsked ? undefined : types,
    });
  }

  private bind(key: string, schema: StructType): Group {
    const { findings } = this;
    const { fields, rescues } = this.layout;
    const isCaseSensitive = rescues && readerOptions("parquet", this.plan.options).flag("readerCaseSensitive");
    const positions = fields.map(() => -1);
    const rescuedPositions: number[] = [];
    const unknown: string[] = [];
    for (const [position, { name, type }] of schema.fields.entries()) {
      const index = fields.findIndex((each) => sameName(each.name, name));
      if (index < 0 && this.plan.schema.fields.some((each) => sameName(each.name, name))) continue;
      const unknownBefore = unknown.length;
      if (index < 0) unknown.push(name);
      else if (isCaseSensitive && fields[index].name !== name)
        noteNameInOtherCase(findings, name, fields[index].name, true);
      else if (this.fits(type, fields[index].type, [name], unknown)) positions[index] = position;
      else if (!rescues && !findings.watchesDrift) throw typeMismatch(findings.file, fields[index], type);
      if (rescues && (!positions.includes(position) || unknown.length > unknownBefore)) rescuedPositions.push(position);
    }
    if (unknown.length > 0) findings.newFields(unknown);
    return { key, schema, positions, rescuedPositions, batches: [], rows: 0 };
  }

  /** Adds the nested fields that `wanted` lacks to `unknown`. */
  private fits(found: DataType, wanted: DataType, path: string[], unknown: string[]): boolean {
    const inner = (a: DataType, b: DataType, step: string) => this.fits(a, b, [...path, step], unknown);
    if (found.kind === "array" && wanted.kind === "array") return inner(found.element, wanted.element, "element");
    if (found.kind === "map" && wanted.kind === "map") {
      return inner(found.key, wanted.key, "key") && inner(found.value, wanted.value, "value");
    }
    if (found.kind === "struct" && wanted.kind === "struct") {
      const fitting = found.fields.map(({ name, type }) => {
        const known = findField(wanted, name);
        if (!known) unknown.push([...path, name].join("."));
        return !known || inner(type, known.type, name);
      });
      return !fitting.includes(false);
    }
    const kinds = [found.kind, wanted.kind].sort().join();
    const isSameStorage = kinds === "timestamp,timestampNtz" || (found.kind === "string" && wanted.kind === "binary");
    if (sameType(found, wanted) || found.kind === "null" || isSameStorage || canWiden(found, wanted)) return true;
    if (!isNested(found)) this.findings.mismatch(path, found);
    return false;
  }
}

function nulls(type: DataType, length: number): Data {
  const builder = columnBuilder(type);
  builder.appendMany(null, length);
  return builder.finish();
}

function rescuedData({ schema, rescuedPositions }: Group, batch: Data, ending: RescueEnding): Data {
  if (rescuedPositions.length === 0 && !ending.members) return nulls(STRING, batch.length);
  const fields = rescuedPositions.map((position) => schema.fields[position]);
  const options = new OptionSet({}, ["jsonWriter"]);
  const members = fields.map(({ name, type }) => ({ key: rescueKey(name), write: jsonWriter(type, options) }));
  const columns = rescuedPositions.map((position) => batch.children[position]);
  const [rescued, builder] = [new RescuedData(), columnBuilder(STRING) as BytesBuilder];
  rescued.ending = ending;
  for (const row of readRows(tableFromColumns(columns, batch.length), structOf(fields))) {
    for (const [i, { key, write }] of members.entries()) {
      if (row[i] === null) continue;
      rescued.begin(key);
      rescued.pushJson(write(row[i]));
    }
    rescued.moveTo(builder);
  }
  return builder.finish();
}

function typeMismatch(path: string, wanted: Field, found: DataType): Error {
  return failedRead(
    path,
    "PARQUET_COLUMN_DATA_TYPE_MISMATCH",
    `Data type mismatches when reading Parquet column [${wanted.name}]. ` +
      `Expected Spark type ${simpleString(wanted.type)}, but the file has ${simpleString(found)}.`,
  );
}
