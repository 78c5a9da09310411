/**
 * UPDATE, DELETE and MERGE in two steps. The analyzer works out which rows change and their new
 * values; then only the files that hold those rows are written again.
 */
import { conformSql } from "@/lib/formats/parquet/conform";
import type { Context } from "@/lib/session/context";
import { call, caseWhen, col, lit, project } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation } from "@/lib/sql/plan/relation";
import { analyze, withSql } from "@/lib/sql/query";
import { sqlLiteral, sqlString } from "@/lib/sql/runtime/literal";
import { columnName, duckColumns } from "@/lib/sql/runtime/physical";
import type { Source } from "@/lib/sql/source";
import { field, INT, LONG, sameName, structOf, type Field } from "@/lib/sql/types/data-type";
import { totalRecords, type AddFile } from "./actions";
import { withChangeType } from "./change-feed";
import { conformRows, withCheckedRows } from "./checks";
import { assignedSql, checkRowForRow, chooseClauses, type Clause } from "./clauses";
import { encodeFiles, type NewFile } from "./file-writer";
import { afterNumbering, checkMayInsert, checkMayUpdate, identitySql, isIdentity } from "./identity";
import type { Snapshot } from "./log";
import { isEnabled, PROPERTY } from "./properties";
import type { CachedRows } from "./row-cache";
import { FIELD_KEY, fieldText, visibleSchema, type TableShape } from "./schema";

/** DataFrames have positive ids, so this one tells the target's columns from all others. */
const TARGET_ID = -1;
const [FILE, ROW] = ["__target_file", "__target_row"];

const targetColumn = (name: string): Expression => ({ kind: "column", parts: [name], origin: TARGET_ID });

const assigns = ({ assignments }: Clause, { name }: Field): boolean =>
  assignments.some(({ path }) => sameName(path[0], name));

export interface Rewritten {
  written: NewFile[];
  removed: AddFile[];
  changeData: NewFile[];
  /** The table's after the statement, when it has changed. */
  shape?: TableShape;
  copiedRows: number;
  /** When the changes had been found, in milliseconds since 1970. */
  scannedAt: number;
  /** How many rows the clause took. */
  rowsOf(clause: Clause): number;
}

export class Rewrite {
  /** Plans that hold `target` are analyzed with this. */
  readonly context: Context;
  readonly target: Relation = { kind: "table", name: ["__target"], id: TARGET_ID };
  private readonly clauses: Clause[] = [];
  /** The new values of each changed row, then its `file`, `row` and `clause`. */
  private readonly changes: string;

  private constructor(
    context: Context,
    private readonly snapshot: Snapshot,
    private readonly shape: TableShape,
    private readonly rows: CachedRows,
    qualifier: string[],
  ) {
    const { fields } = visibleSchema(snapshot.schema);
    const sql = `(SELECT * EXCLUDE (file, row), file AS ${columnName(fields.length)}, row AS ${columnName(fields.length + 1)} FROM ${rows.sql})`;
    const [schema, hidden] = [structOf(fields), [field(FILE, INT), field(ROW, LONG)]];
    const source: Source = {
      kind: "source",
      schema,
      hidden,
      qualifier,
      isStreaming: false,
      scan: async () => ({ sql }),
    };
    const isTarget = (leaf: Relation): boolean => leaf.kind === "table" && String(leaf.name) === "__target";
    this.context = {
      ...context,
      resolve: async (leaf, inner) => (isTarget(leaf) ? source : context.resolve(leaf, inner)),
    };
    this.changes = context.db.freshName("changes");
    context.db.execute(
      `CREATE TABLE ${this.changes} (${duckColumns(shape.schema)}, file INTEGER, row BIGINT, clause INTEGER)`,
    );
  }

  /** `shape` is the table's after the statement. `qualifier` is the name that its columns go by. */
  static async run(
    context: Context,
    { snapshot, shape = snapshot, qualifier }: { snapshot: Snapshot; shape?: TableShape; qualifier: string[] },
    findChanges: (rewrite: Rewrite) => Promise<void>,
  ): Promise<Rewritten> {
    const rows = await snapshot.log.rows.read(context, snapshot, snapshot.files(), [...snapshot.schema.fields.keys()]);
    let rewrite: Rewrite | undefined;
    try {
      rewrite = new Rewrite(context, snapshot, shape, rows, qualifier);
      await findChanges(rewrite);
      return await rewrite.finish();
    } finally {
      rows.release();
      if (rewrite) context.db.drop(rewrite.changes);
    }
  }

  /** Gives each row of `from` to the first clause whose condition holds. Only inserts do without the target. */
  async apply(from: Relation, clauses: Clause[]): Promise<void> {
    if (clauses.length === 0) return;
    for (const clause of clauses) {
      const assigned = this.shape.schema.fields.filter((each) => assigns(clause, each));
      assigned.forEach(clause.action === "insert" ? checkMayInsert : checkMayUpdate);
    }
    const numberOf = (clause: Clause): number => this.clauses.indexOf(clause);
    this.clauses.push(...clauses);
    const { taken, chosen } = chooseClauses(from, clauses, numberOf);

    const hasTarget = clauses[0].action !== "insert";
    const kept = hasTarget ? [...this.snapshot.schema.fields.map(({ name }) => name), FILE, ROW] : [];
    const assignments = clauses.flatMap((clause) => clause.assignments.map((each) => ({ ...each, clause })));
    // A value must not be worked out, and perhaps fail, for the rows of another clause.
    const values = assignments.map(({ clause, value }): Expression => {
      const branch = { when: call("=", chosen, lit(numberOf(clause))), then: value };
      return clauses.length > 1 ? caseWhen([branch]) : value;
    });
    const query = await analyze(this.context, project(taken, [...kept.map(targetColumn), ...values, chosen]));

    checkRowForRow(query.plan);

    const assigned = assignments.map((each, index) => {
      const at = kept.length + index;
      return { ...each, sql: columnName(at), type: query.schema.fields[at].type };
    });
    const clauseColumn = columnName(kept.length + values.length);
    const items = this.shape.schema.fields.map((each) => {
      const old = hasTarget ? this.oldValue(each) : sqlLiteral(null, each.type);
      const cases = clauses.map((clause) => {
        const own = assigned.filter((one) => one.clause === clause);
        const value = clause.action === "delete" ? sqlLiteral(null, each.type) : assignedSql(each, old, own);
        return `WHEN ${numberOf(clause)} THEN ${value}`;
      });
      return `CASE ${clauseColumn} ${cases.join(" ")} END`;
    });
    const place = hasTarget ? [columnName(kept.length - 2), columnName(kept.length - 1)] : ["NULL", "NULL"];
    await withSql(this.context, query, (sql) =>
      this.context.db.execute(
        `INSERT INTO ${this.changes} SELECT ${[...items, ...place, clauseColumn].join(", ")} FROM (${sql})`,
      ),
    );
  }

  /** Adds rows that are already in the table's columns. */
  insert(sql: string): void {
    const assignments = this.shape.schema.fields.map(({ name }) => ({ path: [name], value: col(name) }));
    const number = this.clauses.push({ action: "insert", assignments }) - 1;
    this.context.db.execute(`INSERT INTO ${this.changes} SELECT *, NULL, NULL, ${number} FROM (${sql})`);
  }

  /** Whether some row of the table has been taken more than once. */
  hasRepeats(): boolean {
    return this.context.db.number(`SELECT count(row) - count(DISTINCT row) FROM ${this.changes}`) > 0;
  }

  /** Leaves one change for each row of the table. */
  dropRepeats(): void {
    const { context, changes } = this;
    context.db.execute(`DELETE FROM ${changes} WHERE rowid NOT IN (SELECT min(rowid) FROM ${changes} GROUP BY row)`);
  }

  /** A generated column starts as NULL, so that it is generated again. */
  private oldValue(next: Field): string {
    const { fields } = this.snapshot.schema;
    const at = fields.findIndex(({ name }) => sameName(name, next.name));
    if (at < 0 || fieldText(next, FIELD_KEY.generated) !== undefined) return sqlLiteral(null, next.type);
    return conformSql(columnName(at), fields[at].type, next.type);
  }

  /** Gives an identity column's next values to the inserted rows that lack one, and counts them. */
  private numberInserts(identity: Field): number {
    const { context, changes, shape } = this;
    const numbers = this.clauses.flatMap((each, i) => (each.action === "insert" && !assigns(each, identity) ? i : []));
    if (numbers.length === 0) return 0;
    const column = columnName(shape.schema.fields.indexOf(identity));
    const places = `SELECT rowid AS id, row_number() OVER (ORDER BY rowid) AS place FROM ${changes} WHERE clause IN (${numbers})`;
    return context.db.number(
      `UPDATE ${changes} SET ${column} = ${identitySql(identity, "place")} FROM (${places}) WHERE ${changes}.rowid = id`,
    );
  }

  private async finish(): Promise<Rewritten> {
    const { context, shape, snapshot, changes } = this;
    const scannedAt = Date.now();
    const counts = new Map(shape.schema.fields.filter(isIdentity).map((each) => [each, this.numberInserts(each)]));
    const numbered = afterNumbering(shape, (each) => counts.get(each) ?? 0);
    const tally = context.db.query(
      `SELECT clause, file, CAST(count(*) AS DOUBLE) AS rows FROM ${changes} GROUP BY ALL`,
    );
    const tallies: { clause: number; file: number | null; rows: number }[] = tally.toArray();
    const touched = [...new Set(tallies.flatMap(({ file }) => file ?? []))];
    const rowsOf = (clause: Clause): number =>
      tallies.reduce((sum, each) => sum + (this.clauses[each.clause] === clause ? each.rows : 0), 0);

    const columns = shape.schema.fields.map((_, index) => columnName(index)).join(", ");
    const takenBy = (...actions: Clause["action"][]): string =>
      `${changes} WHERE clause IN (${[-1, ...this.clauses.flatMap(({ action }, number) => (actions.includes(action) ? number : []))]})`;
    const oldRows = (test: string): string =>
      conformRows(
        {
          schema: snapshot.schema,
          sql: `SELECT * FROM ${this.rows.sql} WHERE file IN (${[-1, ...touched]}) AND ${test}`,
        },
        shape.schema,
      );
    const withNewRows = <T>(from: string, use: (sql: string) => Promise<T>): Promise<T> =>
      withCheckedRows(context, shape, { schema: shape.schema, sql: `SELECT ${columns} FROM ${from}` }, use);

    const copied = oldRows(`row NOT IN (SELECT row FROM ${takenBy("update", "delete")})`);
    const written = await withNewRows(takenBy("update", "insert"), (sql) =>
      encodeFiles(context, shape, `${copied} UNION ALL ${sql}`),
    );

    const changeData: NewFile[] = [];
    if (touched.length > 0 && isEnabled(shape.properties, PROPERTY.changeDataFeed)) {
      const record = async (type: string, sql: string): Promise<void> => {
        const typed = `SELECT *, ${sqlString(type)} AS ${columnName(shape.schema.fields.length)} FROM (${sql})`;
        changeData.push(...(await encodeFiles(context, withChangeType(shape), typed, "_change_data/")));
      };
      await record("update_preimage", oldRows(`row IN (SELECT row FROM ${takenBy("update")})`));
      await withNewRows(takenBy("update"), (sql) => record("update_postimage", sql));
      await record("delete", oldRows(`row IN (SELECT row FROM ${takenBy("delete")})`));
      await withNewRows(takenBy("insert"), (sql) => record("insert", sql));
    }
    const newRows = this.clauses.reduce((sum, clause) => sum + (clause.action === "delete" ? 0 : rowsOf(clause)), 0);
    const copiedRows = totalRecords(written.map(({ add }) => add)) - newRows;
    return {
      written,
      removed: touched.map((file) => this.rows.files[file]),
      changeData,
      shape: numbered === snapshot ? undefined : numbered,
      copiedRows,
      scannedAt,
      rowsOf,
    };
  }
}
