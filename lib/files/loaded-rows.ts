/** A load's rows under its plan's columns: those that were parsed, beside those with one value for each file. */
import { readRows } from "@/lib/sql/runtime/arrow-reader";
import type { Database } from "@/lib/sql/runtime/database";
import { columnName } from "@/lib/sql/runtime/physical";
import type { HeldRows, Scan, Source } from "@/lib/sql/source";
import { field, STRING, structOf, type Field } from "@/lib/sql/types/data-type";
import { FileColumns } from "./file-columns";
import type { DataFile } from "./listing";
import type { InputFile } from "./parse/loader";
import type { ParsedRows } from "./parsed-rows";
import { columnRoles, type ColumnRoles, type ReadPlan } from "./read-plan";

type Demand = Parameters<Source["scan"]>;

/** The files as the parser takes them. */
export function withRescuedFolders(db: Database, files: DataFile[], plan: ReadPlan): InputFile[] {
  const { partitions, rescued } = columnRoles(plan);
  const typed = partitions.filter(({ type }) => type.kind !== "string");
  const inputs = files.map(({ path, size, modifiedAt }, number) => ({ path, size, modifiedAt, number }));
  if (!rescued || typed.length === 0 || files.length === 0) return inputs;
  const perFile = new FileColumns(db, files, plan.pathPrefix, "range");
  try {
    const rows = db.query(`SELECT ${perFile.misfits(typed)} FROM range(${files.length})${perFile.finish()}`);
    const members = readRows(rows, structOf([field("", STRING)])).flat() as (string | null)[];
    return inputs.map((file) => ({ ...file, rescuedFolders: members[file.number] ?? undefined }));
  } finally {
    perFile.release();
  }
}

export class LoadedRows {
  private readonly roles: ColumnRoles;
  private readonly scans: FileColumns[] = [];

  constructor(
    private readonly db: Database,
    private readonly plan: ReadPlan,
    private readonly files: DataFile[],
    private readonly parsed: ParsedRows,
  ) {
    this.roles = columnRoles(plan);
  }

  /** Valid until `release`. */
  scan(...demand: Demand): Scan {
    const { parsed, plan } = this;
    const read = [...demand[0]].flatMap((index) => this.placeOf(plan.schema.fields[index]) ?? []);
    const needsFile = read.length === 0 || read.length < demand[0].size;
    return this.select(demand, parsed.inDuckDb(needsFile ? [...read, parsed.fileColumn] : read));
  }

  held(): HeldRows {
    const { parsed, plan } = this;
    const places = plan.schema.fields.map((field) => this.placeOf(field));
    return {
      batches: parsed.batches.map((columns) => ({
        columns: places.map((place) => (place === undefined ? undefined : columns[place])),
        parts: columns[parsed.fileColumn].values.subarray(0, columns[parsed.fileColumn].length),
      })),
      scan: async (...demand) => this.scan(...demand),
      scanParts: async (parts, ...demand) =>
        this.select(demand, `(SELECT unnest(CAST('[${parts}]' AS INTEGER[])) AS ${columnName(parsed.fileColumn)})`),
    };
  }

  release(): void {
    for (const perFile of this.scans.splice(0)) perFile.release();
    this.parsed.release();
  }

  /** The parsed column that holds it, if one does. */
  private placeOf(field: Field | undefined): number | undefined {
    const { parsed, roles } = this;
    if (!field) return undefined;
    if (field === roles.rescued) return parsed.rescuedColumn;
    if (field === roles.corrupt) return parsed.layout.keepsCorruptRecords ? parsed.corruptColumn : undefined;
    return parsed.layout.fields.includes(field) ? parsed.layout.fields.indexOf(field) : undefined;
  }

  private select([needed, fields]: Demand, from: string): Scan {
    const { plan, parsed } = this;
    const perFile = new FileColumns(this.db, this.files, plan.pathPrefix, `parsed.${columnName(parsed.fileColumn)}`);
    this.scans.push(perFile);
    const sqlOf = (index: number): string => {
      const field = plan.schema.fields[index];
      if (!field) return perFile.metadata(fields?.get(index));
      const place = this.placeOf(field);
      return place === undefined
        ? perFile.partition(field, this.roles.rescued !== undefined)
        : `parsed.${columnName(place)}`;
    };
    const columns = [...needed].map((index) => `${sqlOf(index)} AS ${columnName(index)}`);
    return { sql: `(SELECT ${columns.join(", ") || "NULL"} FROM ${from} AS parsed${perFile.finish()})` };
  }
}
