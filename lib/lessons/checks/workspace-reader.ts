/** Answers a lesson's queries from a workspace's files and tables. It never sees Python, and changes nothing. */
import { SparkError } from "@/lib/common/errors";
import type { EngineAccess } from "@/lib/kernel/kernel";
import type { TableData } from "@/lib/sql/table-data";
import { quoteName } from "@/lib/sql/types/text";
import { valueToText } from "@/lib/sql/values/text";
import { fromWire } from "@/lib/sql/values/wire";
import { fillPlaceholders, placeholdersIn } from "../format/placeholders";
import type { NamedObject } from "../lesson";
import { practiceOrders } from "../orders";

/** A value as text, or why there is none. */
export type Reading = { value: string } | { problem: string };

const MAX_ROWS = 50;

class MissingObjectError extends Error {}

/** Remembers the tables that it has found, so make a new one after the workspace changes. */
export class WorkspaceReader {
  private readonly values = new Map<string, string>();

  /** `seed` gives `{{practice.…}}` its values. */
  constructor(
    private readonly engine: EngineAccess,
    private readonly names: NamedObject[],
    seed?: string,
  ) {
    if (seed === undefined) return;
    const { name, rows, rescued, revenue } = practiceOrders(seed);
    for (const [key, value] of Object.entries({ file: name, rows, rescued, revenue })) {
      this.values.set(`practice.${key}`, String(value));
    }
  }

  async read(query: string): Promise<Reading> {
    try {
      const text = await this.fill(query);
      const path = /^FILES\s+(.+)$/i.exec(text)?.[1];
      return { value: path ? String(await this.countFiles(path)) : tableToText(await this.query(text)) };
    } catch (error) {
      if (error instanceof MissingObjectError) return { problem: error.message };
      if (error instanceof SparkError && error.condition !== "OPERATION_CANCELED") return { problem: error.text };
      throw error;
    }
  }

  /** Rejects when a table or volume that `text` names does not exist. */
  async fill(text: string): Promise<string> {
    for (const name of placeholdersIn(text)) {
      const named = this.names.find((each) => each.name === name);
      if (named && !this.values.has(name)) this.values.set(name, await this.find(named));
    }
    return this.fillKnown(text);
  }

  fillKnown(text: string): string {
    return fillPlaceholders(text, this.values);
  }

  private async find({ kind, pattern }: NamedObject): Promise<string> {
    for (const catalog of await this.show(`SHOW CATALOGS LIKE '${pattern[0]}'`)) {
      for (const schema of await this.show(`SHOW SCHEMAS IN ${quoteName(catalog)} LIKE '${pattern[1]}'`)) {
        const place = `${quoteName(catalog)}.${quoteName(schema)}`;
        const { rows } = await this.query(`SHOW ${kind}S IN ${place} LIKE '${pattern[2]}'`);
        // A temporary view is not in a snapshot, so a teacher could not see it.
        const name = rows.find(([, , isTemporary]) => !isTemporary)?.[1];
        if (typeof name !== "string") continue;
        return kind === "table" ? `${place}.${quoteName(name)}` : `/Volumes/${catalog}/${schema}/${name}`;
      }
    }
    const place = pattern.slice(0, 2).join(".");
    throw new MissingObjectError(`There is no ${kind} \`${pattern[2]}\` in \`${place.replace(/^\*\./, "")}\` yet.`);
  }

  private async countFiles(path: string): Promise<number> {
    if (!(await this.engine.request("fsStat", { path }))) return 0;
    return (await this.engine.request("fsList", { path })).filter(({ isDirectory }) => !isDirectory).length;
  }

  private async show(sql: string): Promise<string[]> {
    return (await this.query(sql)).rows.map(([name]) => String(name));
  }

  private query(sql: string): Promise<TableData> {
    return this.engine.request("queryTable", { sql, limit: MAX_ROWS });
  }
}

/** Commas part the values of a row, and semicolons the rows. */
function tableToText({ schema, rows, isTruncated }: TableData): string {
  const lines = rows.map((row) =>
    schema.fields
      .map(({ type }, index) => (row[index] === null ? "null" : valueToText(fromWire(row[index], type), type, "cast")))
      .join(", "),
  );
  return rows.length === 0 ? "no rows" : [...lines, ...(isTruncated ? ["…"] : [])].join("; ");
}
