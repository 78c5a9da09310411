/** The choice of statement, and the commands that inspect, maintain and configure. */
import type { ObjectKind, Statement, StatementOf } from "../../plan/statement";
import { parseError } from "../errors";
import { Backquoted, Text } from "../lexer";
import { VariableGrammar } from "./variables";

const OBJECT_KINDS: [phrase: string, kind: ObjectKind][] = [
  ["CATALOG", "catalog"],
  ["SCHEMA", "schema"],
  ["DATABASE", "schema"],
  ["NAMESPACE", "schema"],
  ["VOLUME", "volume"],
  ["TABLE", "table"],
  ["STREAMING TABLE", "table"],
  ["VIEW", "view"],
  ["MATERIALIZED VIEW", "materializedView"],
  ["FUNCTION", "function"],
  ["TEMPORARY FUNCTION", "function"],
];
const LISTINGS: [phrase: string, target: StatementOf<"show">["target"]][] = [
  ["CATALOGS", "catalogs"],
  ["SCHEMAS", "schemas"],
  ["DATABASES", "schemas"],
  ["NAMESPACES", "schemas"],
  ["TABLES", "tables"],
  ["VIEWS", "views"],
  ["VOLUMES", "volumes"],
  ["FUNCTIONS", "functions"],
  ["ALL FUNCTIONS", "functions"],
  ["USER FUNCTIONS", "userFunctions"],
  ["SYSTEM FUNCTIONS", "systemFunctions"],
  ["CURRENT SCHEMA", "currentSchema"],
  ["CURRENT DATABASE", "currentSchema"],
  ["CURRENT NAMESPACE", "currentSchema"],
];
const LACKING_STATEMENTS =
  "GRANT,REVOKE,DENY,APPLY CHANGES,AUTO CDC,ANALYZE,CONVERT TO DELTA,FSCK,MSCK,REPAIR,REORG,GENERATE,UNDROP,SYNC,LOAD DATA,BEGIN,CALL,SET TAG,ADD JAR,ADD FILE,PUT,GET,START TRANSACTION,COMMIT,ROLLBACK".split(
    ",",
  );
const LACKING_LISTINGS =
  "GRANTS,GRANT,USERS,GROUPS,SHARES,PROVIDERS,RECIPIENTS,CONNECTIONS,EXTERNAL LOCATIONS,STORAGE CREDENTIALS,TABLE EXTENDED,PROCEDURES".split(
    ",",
  );
const LACKING_OBJECTS = ["EXTERNAL LOCATION", "STORAGE CREDENTIAL", "CONNECTION", "SHARE", "PROCEDURE"];

export class Grammar extends VariableGrammar {
  private statement = this.choice<Statement>("statement", () => [
    this.on("WITH", () => this.underCommonTables()),
    this.on("CREATE", () => this.create()),
    this.on("REPLACE TABLE", () => this.createTable({ or: "OR REPLACE", scope: "catalog" })),
    this.on("ALTER", () => this.alter()),
    this.on("DROP TEMPORARY VARIABLE", () => this.dropVariable()),
    this.on("DROP TEMPORARY VAR", () => this.dropVariable()),
    this.on("DROP", () => this.drop()),
    this.on("COMMENT ON", () => this.comment()),
    this.on("INSERT", () => this.insert((query) => query)),
    this.on("MERGE", () => this.merge((source) => source)),
    this.on("UPDATE", () => this.update()),
    this.on("DELETE", () => this.delete()),
    this.on("COPY INTO", () => this.copyInto()),
    this.on("TRUNCATE TABLE", () => ({ kind: "truncate", table: this.wholeTable() })),
    this.on("RESTORE", () => this.restore()),
    this.on("OPTIMIZE", () => this.optimize()),
    this.on("VACUUM", () => this.vacuum()),
    this.on("REFRESH", () => this.refresh()),
    this.on("DESCRIBE", () => this.describe()),
    this.on("DESC", () => this.describe()),
    this.on("SHOW", () => this.show()),
    this.on("LIST", () => ({ kind: "list", path: this.text(), limit: this.after("LIMIT", () => this.integer()) })),
    this.on("EXPLAIN", () => this.explain()),
    ...LACKING_STATEMENTS.map((phrase) => this.lacking<Statement>(phrase)),
    this.on("DECLARE", () => this.declare()),
    ...["SET VAR", "SET VARIABLE"].map((phrase) =>
      this.on(
        phrase,
        () => this.setVariables(),
        () => this.atIdentifier(3) || this.at("(", 3),
      ),
    ),
    this.on("EXECUTE IMMEDIATE", () => this.executeImmediate()),
    this.on("USE", () => this.use()),
    this.on(
      "SET CATALOG",
      () => ({ kind: "use", target: "catalog", name: this.nameOrText() }),
      () => !this.at("=", 3) && !this.at(".", 3),
    ),
    this.lacking("SET TIME ZONE INTERVAL"),
    this.on("SET TIME ZONE", () => ({
      kind: "set",
      key: "spark.sql.session.timeZone",
      value: this.accept("LOCAL") ? "UTC" : this.text(),
    })),
    this.on("SET", () => this.set()),
    this.on("RESET", () => ({ kind: "reset", key: this.settingText() || undefined })),
    this.on("CACHE", () => this.cache()),
    this.on("UNCACHE TABLE", () => {
      const ifExists = this.accept("IF EXISTS");
      return { kind: "cache", isCached: false, table: this.name(), ifExists };
    }),
    this.on("CLEAR CACHE", () => ({ kind: "cache", isCached: false })),
    this.on("REMOVE WIDGET", () => ({ kind: "removeWidget", name: this.identifier() })),
    this.otherwise(() => ({ kind: "query", query: this.query() })),
  ]);

  private describe = this.choice<Statement>("describe", () => [
    this.on(
      "HISTORY",
      () => ({ kind: "describeHistory", table: this.tableOrPath(), limit: this.after("LIMIT", () => this.integer()) }),
      () => !this.atStatementEnd(2),
    ),
    this.on(
      "DETAIL",
      () => ({ kind: "describeDetail", table: this.tableOrPath() }),
      () => !this.atStatementEnd(2),
    ),
    this.on(
      "QUERY",
      () => ({ kind: "describeQuery", query: this.query() }),
      () => !this.atStatementEnd(2),
    ),
    this.otherwise(() =>
      !this.at("TABLE") && this.atQuery() ? { kind: "describeQuery", query: this.query() } : this.describeObject(),
    ),
  ]);

  private show = this.choice<Statement>("show", () => [
    ...LISTINGS.map(([phrase, target]) => this.on(phrase, () => this.listing(target))),
    ...LACKING_LISTINGS.map((phrase) => this.lacking<Statement>(phrase, `SHOW ${phrase}`)),
    this.on("COLUMNS", () => {
      const table = this.within() ?? this.fail();
      return { kind: "showTable", target: "columns", table: [...(this.within() ?? []), ...table] };
    }),
    this.on("TBLPROPERTIES", () => ({
      kind: "showTable",
      target: "properties",
      table: this.name(),
      key: this.at("(") ? this.inParentheses(() => this.optionKey()) : undefined,
    })),
    this.on("PARTITIONS", () => ({ kind: "showTable", target: "partitions", table: this.wholeTable() })),
    this.on("CREATE TABLE", () => ({ kind: "showTable", target: "create", table: this.name() })),
  ]);

  constructor(protected nameInText: (text: string) => string[]) {
    super();
    this.performSelfAnalysis();
  }

  /** Up to `limit` statements, parted by semicolons. */
  statements(limit = Infinity): Statement[] {
    const statements: Statement[] = [];
    for (;;) {
      while (this.accept(";"));
      if (this.atEnd() || statements.length === limit) return statements;
      statements.push(this.placed(this.statement));
      if (!this.at(";")) return statements;
    }
  }

  private underCommonTables(): Statement {
    const scope = this.commonTables();
    if (this.accept("INSERT")) return this.insert(scope);
    if (this.at("UPDATE") || this.at("DELETE")) this.refuse(`WITH before ${this.peek()}`);
    if (!this.accept("MERGE")) return { kind: "query", query: scope(this.queryBody()) };
    // The alias stays outermost, where the ON clause can see it.
    return this.merge((source) =>
      source.kind === "alias" ? { ...source, input: scope(source.input) } : scope(source),
    );
  }

  private objectKind(verb: string): ObjectKind | undefined {
    const lacking = this.atIdentifier(2) && this.acceptAny(...LACKING_OBJECTS);
    if (lacking) this.refuse(`${verb} ${lacking}`);
    return this.atStatementEnd(2) || this.at(".", 2)
      ? undefined
      : OBJECT_KINDS.find(([phrase]) => this.accept(phrase))?.[1];
  }

  private nameOrText(): string[] {
    return this.atToken(Text) ? [this.text()] : this.name();
  }

  private wholeTable(): string[] {
    const table = this.name();
    return this.at("PARTITION") ? this.refuse("a PARTITION clause in this statement") : table;
  }

  private alter(): Statement {
    const word = this.peek();
    const target = this.objectKind("ALTER") ?? this.fail();
    if (target !== "table" && target !== "view") this.refuse(`ALTER ${word}`);
    const name = this.wholeTable();
    if (target === "view" && this.at("AS")) return { kind: "alterView", name, ...this.queryDefinition() };
    return { kind: "alterTable", name, change: this.tableChange() };
  }

  private drop(): Statement {
    const target = this.objectKind("DROP") ?? this.fail();
    const ifExists = this.accept("IF EXISTS");
    const name = this.name();
    return {
      kind: "drop",
      target,
      name,
      ifExists,
      cascade: this.acceptAny("CASCADE", "RESTRICT", "PURGE") === "CASCADE",
    };
  }

  private comment(): Statement {
    if (this.accept("COLUMN")) {
      const path = this.name();
      const comment = this.required("IS", () => (this.accept("NULL") ? "" : this.text()));
      if (path.length < 2) this.fail();
      return {
        kind: "alterTable",
        name: path.slice(0, -1),
        change: { kind: "alterColumn", column: path.slice(-1), comment },
      };
    }
    const target = this.objectKind("COMMENT ON") ?? this.fail();
    return {
      kind: "comment",
      target,
      name: this.name(),
      comment: this.required("IS", () => (this.accept("NULL") ? null : this.text())),
    };
  }

  private restore(): Statement {
    this.accept("TABLE");
    const table = this.name();
    this.accept("TO");
    return { kind: "restore", table, asOf: this.timeTravel() ?? this.fail() };
  }

  private optimize(): Statement {
    const table = this.tableOrPath();
    this.accept("FULL");
    const where = this.after("WHERE", () => this.expression());
    const key = (): string => this.name().join(".");
    const zOrderBy = this.after("ZORDER BY", () => (this.at("(") ? this.listInParentheses(key) : this.list(key))) ?? [];
    return { kind: "optimize", table, where, zOrderBy };
  }

  private vacuum(): Statement {
    const table = this.tableOrPath();
    this.acceptAny("FULL", "LITE");
    const retainHours = this.after("RETAIN", () => this.number());
    if (retainHours !== undefined) this.expect("HOURS");
    return { kind: "vacuum", table, retainHours, dryRun: this.accept("DRY RUN") };
  }

  private refresh(): Statement {
    if (this.atToken(Text) || this.at("FUNCTION") || this.at("FOREIGN")) this.refuse("REFRESH of anything but a table");
    this.objectKind("REFRESH");
    const name = this.name();
    const full = this.accept("FULL");
    this.acceptAny("SYNC", "ASYNC");
    return { kind: "refresh", name, full };
  }

  private describeObject(): Statement {
    const target = this.objectKind("DESCRIBE") ?? "table";
    const extended = Boolean(this.acceptAny("EXTENDED", "FORMATTED"));
    const name = this.wholeTable();
    if (this.at("AS JSON")) this.refuse("DESCRIBE … AS JSON");
    if (target === "table" && this.atIdentifier()) {
      if (extended) this.refuse("DESCRIBE EXTENDED of one column");
      return { kind: "describeColumn", table: name, column: this.name() };
    }
    return { kind: "describe", target, name, extended };
  }

  private within(): string[] | undefined {
    return this.acceptAny("IN", "FROM") && this.name();
  }

  private listing(target: StatementOf<"show">["target"]): Statement {
    const within = this.within();
    const hasPattern = this.accept("LIKE") || this.atToken(Text);
    if (/functions$/i.test(target) && this.atIdentifier())
      return { kind: "show", target, within, like: this.identifier() };
    return { kind: "show", target, within, like: hasPattern ? this.text() : undefined };
  }

  private explain(): Statement {
    this.acceptAny("EXTENDED", "FORMATTED", "COST", "CODEGEN", "LOGICAL");
    return this.atQuery() ? { kind: "explain", query: this.query() } : this.refuse("EXPLAIN of anything but a query");
  }

  private use(): Statement {
    const word = this.atStatementEnd(2) ? undefined : this.acceptAny("CATALOG", "SCHEMA", "DATABASE", "NAMESPACE");
    return word === "CATALOG"
      ? { kind: "use", target: "catalog", name: this.nameOrText() }
      : { kind: "use", target: "schema", name: this.name() };
  }

  private set(): Statement {
    const isQuoted = this.atToken(Backquoted);
    const key = this.settingText("=");
    if (!isQuoted && /\s/.test(key)) {
      const text = "Expected format is 'SET', 'SET key', or 'SET key=value'.";
      throw parseError("INVALID_SET_SYNTAX", text, "42000", this.position());
    }
    return {
      kind: "set",
      key: key && key !== "-v" ? key : undefined,
      value: this.after("=", () => this.settingText()),
    };
  }

  /** Keys and values are raw text, up to `stop` or the end of the statement. */
  private settingText(stop = ";"): string {
    if (this.atToken(Backquoted) && (this.at(stop, 2) || this.atStatementEnd(2))) return this.identifier();
    return this.withText(() => {
      while (!this.atStatementEnd() && !this.at(stop)) this.next();
    })[1];
  }

  private cache(): Statement {
    if (this.at("SELECT")) this.refuse("CACHE SELECT");
    const isLazy = this.accept("LAZY");
    const name = this.required("TABLE", () => this.name());
    this.after("OPTIONS", () => this.options());
    const query = this.accept("AS") || this.atQuery() ? this.query() : undefined;
    return { kind: "cache", table: name, query, isCached: true, isLazy };
  }
}
