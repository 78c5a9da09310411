/** CREATE statements. */
import { sparkError } from "@/lib/common/errors";
import type { CreateMode, QueryDefinition, Statement, StatementOf } from "../../plan/statement";
import { parseError } from "../errors";
import { TableGrammar } from "./tables";

/** The words between CREATE and the kind of object. */
interface Modifiers {
  or?: "OR REPLACE" | "OR REFRESH";
  scope: StatementOf<"createView">["scope"];
}

const LACKING_OBJECTS = [
  "FLOW",
  "EXTERNAL LOCATION",
  "EXTERNAL VOLUME",
  "STORAGE CREDENTIAL",
  "CONNECTION",
  "FOREIGN",
  "SHARE",
  "RECIPIENT",
  "PROCEDURE",
  "BLOOMFILTER INDEX",
  "INDEX",
  "GROUP",
];
const WIDGETS = ["text", "dropdown", "combobox", "multiselect"] as const;

export abstract class DefinitionGrammar extends TableGrammar {
  private definition = this.choice<Statement, [Modifiers]>("definition", (modifiers) => [
    this.on("CATALOG", () => this.container("createCatalog")),
    this.on("SCHEMA", () => this.container("createSchema")),
    this.on("DATABASE", () => this.container("createSchema")),
    this.on("VOLUME", () => this.container("createVolume")),
    this.on("TABLE", () => this.createTable(modifiers)),
    this.on("EXTERNAL TABLE", () => this.createTable(modifiers)),
    this.on("VIEW", () => this.createView(modifiers)),
    this.on("MATERIALIZED VIEW", () => this.createMaterializedView(modifiers)),
    this.on("LIVE TABLE", () => this.createMaterializedView(modifiers)),
    this.on("STREAMING TABLE", () => this.createStreamingTable(modifiers)),
    this.on("STREAMING LIVE TABLE", () => this.createStreamingTable(modifiers)),
    this.on("FUNCTION", () => this.createFunction(modifiers)),
    this.on("WIDGET", () => this.createWidget()),
    this.lacking("LIVE VIEW", "pipeline views"),
    this.lacking("STREAMING LIVE VIEW", "pipeline views"),
    this.lacking("STREAMING VIEW", "pipeline views"),
    ...LACKING_OBJECTS.map((phrase) => this.lacking<Statement>(phrase, `CREATE ${phrase}`)),
  ]);

  protected create(): Statement {
    const or = this.acceptAny("OR REPLACE", "OR REFRESH");
    const isGlobal = this.acceptAny("GLOBAL TEMPORARY", "GLOBAL TEMP");
    const scope = isGlobal ? "globalTemporary" : this.acceptAny("TEMPORARY", "TEMP") ? "temporary" : "catalog";
    this.accept("PRIVATE");
    return this.definition({ or, scope });
  }

  private mode({ or }: Modifiers): CreateMode {
    if (or === "OR REFRESH") this.fail();
    if (or && this.at("IF NOT EXISTS")) {
      throw parseError(
        "INVALID_SQL_SYNTAX",
        "CREATE OR REPLACE cannot be used with IF NOT EXISTS.",
        "42000",
        this.position(),
      );
    }
    return or ? "replace" : this.accept("IF NOT EXISTS") ? "ifNotExists" : "create";
  }

  private refreshMode(modifiers: Modifiers): CreateMode | "refresh" {
    return modifiers.or === "OR REFRESH" ? "refresh" : this.mode(modifiers);
  }

  private container(kind: "createCatalog" | "createSchema" | "createVolume"): Statement {
    const ifNotExists = this.accept("IF NOT EXISTS");
    const name = this.name();
    const comment = this.after("COMMENT", () => this.text());
    const clause = this.acceptAny(
      "MANAGED LOCATION",
      "LOCATION",
      "WITH DBPROPERTIES",
      "WITH PROPERTIES",
      "USING SHARE",
    );
    return clause ? this.refuse(`${clause} on a catalog, schema or volume`) : { kind, name, ifNotExists, comment };
  }

  protected createTable(modifiers: Modifiers): Statement {
    if (modifiers.scope !== "catalog") this.refuse("temporary tables", "Use CREATE TEMPORARY VIEW.");
    const mode = this.mode(modifiers);
    const name = this.name();
    const copy = this.acceptAny("LIKE", "SHALLOW CLONE", "DEEP CLONE", "CLONE");
    if (copy) {
      const depth = copy === "LIKE" ? "like" : copy === "SHALLOW CLONE" ? "shallow" : "deep";
      const clone = { kind: "cloneTable", name, mode, depth, source: this.name(), asOf: this.timeTravel() } as const;
      return this.at("LOCATION") || this.at("TBLPROPERTIES") ? this.refuse(`${this.peek()} after ${copy}`) : clone;
    }
    const { columns, expectations } = this.tableElements({ needsTypes: true });
    if (expectations.length > 0)
      this.refuse("expectations on a plain table", "Use a streaming table or a materialized view.");
    const clauses = this.tableClauses(columns);
    const query = this.accept("AS") || this.atQuery() ? this.query() : undefined;
    return { kind: "createTable", name, mode, ...clauses, query };
  }

  protected queryDefinition(): QueryDefinition {
    const [query, queryText] = this.required("AS", () => this.withText(() => this.query()));
    return { query, queryText };
  }

  private createView(modifiers: Modifiers): Statement {
    const mode = this.mode(modifiers);
    const name = this.name();
    if (mode === "ifNotExists" && modifiers.scope !== "catalog") {
      throw parseError(
        "_LEGACY_ERROR_TEMP_0053",
        "It is not allowed to define a TEMPORARY view with IF NOT EXISTS.",
        "42601",
      );
    }
    const { columns } = this.tableElements({ needsTypes: false });
    if (this.at("WITH SCHEMA") || this.at("WITH METRICS")) this.refuse(`views ${this.peek()} ${this.peek(2)}`);
    const { comment, format, options = {} } = this.tableClauses();
    const view = { kind: "createView", name, mode, scope: modifiers.scope, comment } as const;
    if (format === undefined) return { ...view, columns, ...this.queryDefinition() };

    const fields = columns?.map((column) => ({ name: column.name, type: column.type ?? this.fail(), nullable: true }));
    const paths = Object.entries(options)
      .filter(([key]) => key.toLowerCase() === "path")
      .map(([, path]) => path);
    const others = Object.fromEntries(Object.entries(options).filter(([key]) => key.toLowerCase() !== "path"));
    if (modifiers.scope === "catalog") this.fail();
    const schema = fields && { kind: "struct" as const, fields };
    return { ...view, query: { kind: "read", format, paths, options: others, schema, isStreaming: false } };
  }

  private createMaterializedView(modifiers: Modifiers): Statement {
    const mode = this.refreshMode(modifiers);
    const name = this.name();
    const { columns, expectations } = this.tableElements({ needsTypes: false });
    return {
      kind: "createMaterializedView",
      name,
      mode,
      expectations,
      ...this.tableClauses(columns),
      ...this.queryDefinition(),
    };
  }

  private createStreamingTable(modifiers: Modifiers): Statement {
    const mode = this.refreshMode(modifiers);
    const name = this.name();
    const { columns, expectations } = this.tableElements({ needsTypes: false });
    const clauses = this.tableClauses(columns);
    if (this.at("FLOW")) this.refuse("flows");
    return {
      kind: "createStreamingTable",
      name,
      mode,
      expectations,
      ...clauses,
      ...(this.at("AS") && this.queryDefinition()),
    };
  }

  private createFunction(modifiers: Modifiers): Statement {
    const mode = this.mode(modifiers);
    const name = this.name();
    if (modifiers.scope !== "catalog" && name.length > 1) {
      const text = "Invalid SQL syntax: CREATE TEMPORARY FUNCTION with specifying a database is not allowed.";
      throw parseError("INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_DATABASE", text, "42000", this.position());
    }
    if (this.at("AS")) this.refuse("functions written in Java or Scala");
    const parameters = this.listInParentheses(() => this.functionParameter(), { mayBeEmpty: true });
    const table = this.after("RETURNS TABLE", () => ({
      columns: this.at("(") ? this.inParentheses(() => this.fields().fields) : undefined,
    }));
    const returnType = this.after("RETURNS", () => this.dataType());
    while (!this.accept("RETURN")) {
      if (this.at("LANGUAGE PYTHON")) this.refuse("CREATE FUNCTION … LANGUAGE PYTHON", "Use spark.udf.register.");
      if (this.accept("COMMENT")) this.text();
      else if (!this.acceptAny("LANGUAGE SQL", "DETERMINISTIC", "NOT DETERMINISTIC", "CONTAINS SQL", "READS SQL DATA"))
        this.fail();
    }
    const isQuery = table ? this.atQuery() : this.at("SELECT") || this.at("WITH");
    if (table && !isQuery) {
      throw sparkError(
        "USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_BODY_MUST_BE_A_QUERY",
        "User defined function is invalid: the body of a SQL table function must be a query.",
        { sqlState: "42601" },
      );
    }
    const bodyText = isQuery ? `(${this.withText(() => this.query())[1]})` : this.expressionText();
    return {
      kind: "createFunction",
      name,
      mode,
      isTemporary: modifiers.scope !== "catalog",
      parameters,
      returnType,
      table,
      bodyText,
    };
  }

  private functionParameter(): StatementOf<"createFunction">["parameters"][number] {
    const parameter = {
      name: this.identifier(),
      type: this.dataType(),
      defaultText: this.after("DEFAULT", () => this.expressionText()),
    };
    this.after("COMMENT", () => this.text());
    return parameter;
  }

  private createWidget(): Statement {
    const widget = WIDGETS.find((kind) => this.accept(kind.toUpperCase())) ?? this.fail();
    const name = this.identifier();
    const value = this.required("DEFAULT", () => this.text());
    return { kind: "createWidget", widget, name, value, choices: this.after("CHOICES", () => this.query()) };
  }
}
