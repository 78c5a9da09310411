/** DECLARE, SET VAR and EXECUTE IMMEDIATE. */
import type { Expression } from "../../plan/expression";
import type { Statement } from "../../plan/statement";
import { parseError } from "../errors";
import { ChangeGrammar } from "./changes";

export abstract class VariableGrammar extends ChangeGrammar {
  protected declare(): Statement {
    const orReplace = this.accept("OR REPLACE");
    if (this.atIdentifier(2) && !this.at("DEFAULT", 2)) this.acceptAny("VARIABLE", "VAR");
    const names = this.list(() => this.name());
    const type = this.atIdentifier() && !this.at("DEFAULT") ? this.dataType() : undefined;
    const defaultValue = this.acceptAny("DEFAULT", "=") && this.expression();
    if (type || defaultValue) return { kind: "declareVariables", names, orReplace, type, defaultValue };
    throw parseError(
      "INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED",
      "Invalid SQL syntax: The definition of a SQL variable requires either a datatype or a DEFAULT clause.",
      "42000",
    );
  }

  protected setVariables(): Statement {
    if (this.at("(")) {
      const names = this.listInParentheses(() => this.name());
      return { kind: "selectInto", names, query: this.required("=", () => this.inParentheses(() => this.query())) };
    }
    const value = (): Expression | undefined => (this.accept("DEFAULT") ? undefined : this.expression());
    return {
      kind: "setVariables",
      assignments: this.list(() => ({ name: this.name(), value: this.required("=", value) })),
    };
  }

  protected dropVariable(): Statement {
    const ifExists = this.accept("IF EXISTS");
    return { kind: "dropVariable", name: this.name(), ifExists };
  }

  protected executeImmediate(): Statement {
    const text = this.expression();
    const into = this.after("INTO", () => this.list(() => this.name()));
    const using = this.after("USING", () => this.usingList()) ?? [];
    const names = using.flatMap((each) => (each.kind === "alias" ? each.names : []));
    const repeated = names.find((name, i) => names.indexOf(name) < i);
    if (repeated === undefined) return { kind: "executeImmediate", text, into, using };
    throw parseError(
      "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES",
      `The USING clause of this EXECUTE IMMEDIATE command contained multiple arguments with same alias (\`${repeated}\`).`,
      "42701",
    );
  }

  private usingList(): Expression[] {
    const isEnclosed = this.at("(") && !this.atQueryInParentheses() && this.atStatementEnd(this.pastCloser(1));
    return isEnclosed ? this.inParentheses(() => this.namedExpressions()) : this.namedExpressions();
  }
}
