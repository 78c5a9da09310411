/** Everything that SQL text, a writer or `DeltaTable` can ask for. */
import type { Position } from "@/lib/common/errors";
import type { DataType } from "../types/data-type";
import type { Expression } from "./expression";
import type { Name, Options, Relation, TimeTravel } from "./relation";

export interface ColumnDefinition {
  name: string;
  /** Only a view's column list may leave it out. */
  type?: DataType;
  /** `varchar(20)` or `char(2)`, when a string column was declared so. */
  sizedType?: string;
  nullable: boolean;
  comment?: string;
  /** SQL text of DEFAULT and of GENERATED ALWAYS AS. */
  defaultText?: string;
  generatedText?: string;
}

export interface Expectation {
  name: string;
  condition: Expression;
  text: string;
  onViolation: "keep" | "drop" | "fail";
}

export interface TableClauses {
  columns?: ColumnDefinition[];
  format?: string;
  options?: Options;
  partitionBy?: string[];
  clusterBy?: string[];
  location?: string;
  comment?: string;
  properties?: Options;
}

export interface QueryDefinition {
  query: Relation;
  /** The query's own SQL, which the catalog stores in place of a plan. */
  queryText: string;
}

export interface Assignment {
  column: Name;
  value: Expression;
}

/** `assignments` is absent for `UPDATE SET *` and `INSERT *`. */
export interface MergeAction {
  action: "update" | "delete" | "insert";
  condition?: Expression;
  assignments?: Assignment[];
}

export type TableChange =
  | { kind: "addColumns"; columns: (ColumnDefinition & { parent?: string[]; first?: boolean; after?: string })[] }
  | { kind: "dropColumns"; columns: string[][]; ifExists: boolean }
  | { kind: "renameColumn"; column: string[]; to: string }
  | { kind: "alterColumn"; column: string[]; type?: DataType; nullable?: boolean; comment?: string }
  | { kind: "addConstraint"; name: string; text: string }
  | { kind: "dropConstraint"; name: string; ifExists: boolean }
  | { kind: "setProperties"; properties: Options }
  | { kind: "unsetProperties"; keys: string[]; ifExists: boolean }
  | { kind: "clusterBy"; columns: string[] }
  | { kind: "rename"; to: Name };

export type ObjectKind = "catalog" | "schema" | "volume" | "table" | "view" | "materializedView" | "function";
export type CreateMode = "create" | "ifNotExists" | "replace";

export interface CopyInto {
  kind: "copyInto";
  table: Name;
  columns?: string[];
  byPosition: boolean;
  path: string;
  select?: Expression[];
  format: string;
  validate?: "all" | number;
  files?: string[];
  pattern?: string;
  formatOptions: Options;
  copyOptions: Options;
}

export interface CreateStreamingTable extends TableClauses, Partial<QueryDefinition> {
  kind: "createStreamingTable";
  name: Name;
  mode: CreateMode | "refresh";
  expectations: Expectation[];
}

/** `df.write`, to a table or to a path. */
export interface Write {
  kind: "write";
  input: Relation;
  target: { table: Name; byPosition?: boolean } | { path: string };
  format?: string;
  mode?: string;
  options: Options;
  partitionBy?: string[];
  clusterBy?: string[];
}

export type Statement = (
  | { kind: "query"; query: Relation }
  | { kind: "explain"; query: Relation }
  | { kind: "use"; target: "catalog" | "schema"; name: Name }
  /** No key lists the settings; no value shows one. */
  | { kind: "set"; key?: string; value?: string }
  | { kind: "reset"; key?: string }
  | { kind: "createCatalog" | "createSchema" | "createVolume"; name: Name; ifNotExists: boolean; comment?: string }
  | ({ kind: "createTable"; name: Name; mode: CreateMode; query?: Relation } & TableClauses)
  | {
      kind: "cloneTable";
      name: Name;
      mode: CreateMode;
      source: Name;
      asOf?: TimeTravel;
      depth: "deep" | "shallow" | "like";
    }
  | {
      kind: "createView";
      name: Name;
      mode: CreateMode;
      scope: "catalog" | "temporary" | "globalTemporary";
      columns?: ColumnDefinition[];
      comment?: string;
      query: Relation;
      /** Absent for a DataFrame's temporary view. */
      queryText?: string;
    }
  | ({
      kind: "createMaterializedView";
      name: Name;
      mode: CreateMode | "refresh";
      expectations: Expectation[];
    } & TableClauses &
      QueryDefinition)
  | CreateStreamingTable
  | {
      kind: "createFunction";
      name: Name;
      mode: CreateMode;
      isTemporary: boolean;
      parameters: { name: string; type: DataType; defaultText?: string }[];
      returnType?: DataType;
      bodyText: string;
    }
  | { kind: "refresh"; name: Name; full: boolean }
  | { kind: "drop"; target: ObjectKind; name: Name; ifExists: boolean; cascade: boolean }
  | { kind: "alterTable"; name: Name; change: TableChange }
  | { kind: "comment"; target: ObjectKind; name: Name; comment: string | null }
  | {
      kind: "insert";
      table: Name;
      query: Relation;
      overwrite: boolean;
      columns?: string[];
      byName?: boolean;
      partition?: Record<string, Expression | null>;
      replaceWhere?: Expression;
    }
  | { kind: "update"; table: Name; alias?: string; assignments: Assignment[]; where?: Expression }
  | { kind: "delete"; table: Name; alias?: string; where?: Expression }
  | {
      kind: "merge";
      table: Name;
      alias?: string;
      source: Relation;
      on: Expression;
      matched: MergeAction[];
      notMatched: MergeAction[];
      notMatchedBySource: MergeAction[];
      withSchemaEvolution: boolean;
    }
  | { kind: "truncate"; table: Name }
  | { kind: "restore"; table: Name; asOf: TimeTravel }
  | { kind: "optimize"; table: Name; where?: Expression; zOrderBy: string[] }
  | { kind: "vacuum"; table: Name; retainHours?: number; dryRun: boolean }
  | CopyInto
  | Write
  | { kind: "describe"; target: ObjectKind; name: Name; extended: boolean }
  | { kind: "describeHistory"; table: Name; limit?: number }
  | { kind: "describeDetail"; table: Name }
  | { kind: "describeQuery"; query: Relation }
  | {
      kind: "show";
      target: "catalogs" | "schemas" | "tables" | "views" | "volumes" | "functions";
      within?: Name;
      like?: string;
    }
  | { kind: "showTable"; target: "columns" | "properties" | "partitions" | "create"; table: Name; key?: string }
  | { kind: "list"; path: string; limit?: number }
  | { kind: "cache"; table?: Name; isCached: boolean }
  | {
      kind: "createWidget";
      widget: "text" | "dropdown" | "combobox" | "multiselect";
      name: string;
      value: string;
      choices?: Relation;
    }
  | { kind: "removeWidget"; name: string }
) & { position?: Position };

export type StatementOf<Kind extends Statement["kind"]> = Statement & { kind: Kind };
