/** Statements that change a table's rows. */
import type { Expression } from "../../plan/expression";
import { MERGE_CLAUSES, mistakeInClauses } from "../../plan/merge-clauses";
import type { Relation } from "../../plan/relation";
import type { Assignment, CopyInto, MergeAction, Statement, StatementOf } from "../../plan/statement";
import { parseError } from "../errors";
import { Numeral } from "../lexer";
import { DefinitionGrammar } from "./definitions";

/** Puts a query under the WITH clause that came before the statement. */
export type Scope = (body: Relation) => Relation;

export abstract class ChangeGrammar extends DefinitionGrammar {
  private mergeAction = this.choice<MergeAction>("mergeAction", () => [
    this.on("DELETE", () => ({ action: "delete" })),
    this.on("UPDATE SET", () => ({
      action: "update",
      assignments: this.acceptStar() ? undefined : this.assignments(),
    })),
    this.on("INSERT", () => ({ action: "insert", assignments: this.acceptStar() ? undefined : this.insertedValues() })),
  ]);

  protected insert(scope: Scope): Statement {
    if (this.at("WITH SCHEMA EVOLUTION")) this.refuse("INSERT WITH SCHEMA EVOLUTION");
    const overwrite = (this.acceptAny("INTO", "OVERWRITE") ?? this.fail()) === "OVERWRITE";
    if (this.at("DIRECTORY") || this.at("LOCAL DIRECTORY")) this.refuse("INSERT OVERWRITE DIRECTORY");
    this.accept("TABLE");
    const table = this.name();
    const partition = this.after("PARTITION", () =>
      Object.fromEntries(this.listInParentheses(() => this.partitionValue())),
    );
    const columns = this.at("(") && !this.atQueryInParentheses() ? this.identifierList() : undefined;
    const byName = this.accept("BY NAME");
    const replaceWhere = this.after("REPLACE WHERE", () => this.expression());
    if (this.at("REPLACE")) this.refuse(`INSERT … REPLACE ${this.peek(2)}`);
    return { kind: "insert", table, overwrite, partition, columns, byName, replaceWhere, query: scope(this.query()) };
  }

  private partitionValue(): [string, Expression | null] {
    return [this.identifier(), this.after("=", () => this.value()) ?? null];
  }

  protected update(): Statement {
    const table = this.name();
    const alias = this.tableAlias();
    const assignments = this.required("SET", () => this.assignments());
    return { kind: "update", table, alias, assignments, where: this.after("WHERE", () => this.expression()) };
  }

  protected delete(): Statement {
    const table = this.required("FROM", () => this.name());
    return { kind: "delete", table, alias: this.tableAlias(), where: this.after("WHERE", () => this.expression()) };
  }

  private assignments(): Assignment[] {
    return this.list(() => ({ column: this.name(), value: this.required("=", () => this.expression()) }));
  }

  protected merge(scope: Scope): Statement {
    const withSchemaEvolution = this.accept("WITH SCHEMA EVOLUTION");
    const table = this.required("INTO", () => this.name());
    const alias = this.tableAlias();
    const source = scope(this.required("USING", () => this.relation()));
    const on = this.required("ON", () => this.expression());
    const merge: StatementOf<"merge"> = {
      kind: "merge",
      table,
      alias,
      source,
      on,
      withSchemaEvolution,
      matched: [],
      notMatched: [],
      notMatchedBySource: [],
    };
    if (!this.at("WHEN") && !this.atStatementEnd()) this.fail();
    while (this.accept("WHEN")) this.mergeClause(merge);
    const mistake = mistakeInClauses(merge, "MERGE_WITHOUT_WHEN");
    if (mistake) throw parseError(mistake.condition, mistake.text, mistake.sqlState);
    return merge;
  }

  private mergeClause(merge: StatementOf<"merge">): void {
    const phrase =
      this.acceptAny("MATCHED", "NOT MATCHED BY SOURCE", "NOT MATCHED BY TARGET", "NOT MATCHED") ?? this.fail();
    const clause =
      phrase === "MATCHED" ? "matched" : phrase === "NOT MATCHED BY SOURCE" ? "notMatchedBySource" : "notMatched";
    const { actions } = MERGE_CLAUSES[clause];
    const condition = this.after("AND", () => this.expression());
    this.expect("THEN");
    if (!actions.includes(this.peek()) || (clause === "notMatchedBySource" && this.at("*", 3))) this.fail();
    merge[clause].push({ ...this.mergeAction(), condition });
  }

  private acceptStar(): boolean {
    if (this.at("* EXCEPT")) this.refuse("* EXCEPT in MERGE");
    return this.accept("*");
  }

  private insertedValues(): Assignment[] {
    const columns = this.listInParentheses(() => this.name());
    const values = this.required("VALUES", () => this.listInParentheses(() => this.expression()));
    if (columns.length !== values.length) {
      throw parseError(
        "_LEGACY_ERROR_TEMP_0006",
        "The number of inserted values cannot match the fields.",
        "42601",
        this.position(),
      );
    }
    return columns.map((column, i) => ({ column, value: values[i] }));
  }

  protected copyInto(): Statement {
    const table = this.name();
    const byPosition = this.accept("BY POSITION");
    const columns = this.at("(") ? this.identifierList() : undefined;
    const source = this.required("FROM", () =>
      this.at("(") ? this.inParentheses(() => this.copySelect()) : this.copyPath(),
    );
    this.expect("FILEFORMAT");
    this.accept("=");
    const format = this.optionKey();
    const validate = this.after("VALIDATE", () => this.validation());
    const files = this.after("FILES =", () => this.listInParentheses(() => this.text()));
    const pattern = files ? undefined : this.after("PATTERN =", () => this.text());
    const formatOptions = this.after("FORMAT_OPTIONS", () => this.options()) ?? {};
    const copyOptions = this.after("COPY_OPTIONS", () => this.options()) ?? {};
    return {
      kind: "copyInto",
      table,
      byPosition,
      columns,
      ...source,
      format,
      validate,
      files,
      pattern,
      formatOptions,
      copyOptions,
    };
  }

  private copySelect(): Pick<CopyInto, "select" | "path"> {
    const select = this.required("SELECT", () => this.namedExpressions());
    return { select, ...this.required("FROM", () => this.copyPath()) };
  }

  private copyPath(): Pick<CopyInto, "path"> {
    const path = this.text();
    return this.at("WITH (") ? this.refuse("credentials and encryption in COPY INTO") : { path };
  }

  private validation(): CopyInto["validate"] {
    if (this.accept("ALL") || !(this.at("-") || this.atToken(Numeral))) return "all";
    const rows = this.accept("-") ? -this.number() : this.number();
    this.expect("ROWS");
    if (Number.isInteger(rows) && rows > 0) return rows;
    throw parseError(
      "COPY_INTO_SYNTAX_ERROR.VALIDATE_INVALID_ROWS",
      `Failed to parse the COPY INTO command. VALIDATE needs a positive whole number of rows, not ${rows}.`,
      "42601",
      this.position(),
    );
  }
}
