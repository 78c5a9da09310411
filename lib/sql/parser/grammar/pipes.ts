/** The operators that follow `|>`. */
import { col } from "../../plan/build";
import type { Expression } from "../../plan/expression";
import type { Relation, SelectRelation } from "../../plan/relation";
import { notAllowed, parseError } from "../errors";
import { QueryGrammar } from "./queries";

const STAR: Expression = { kind: "star" };
const GROUPING_SETS = ["ALL", "ROLLUP (", "CUBE (", "GROUPING SETS", "WITH ROLLUP", "WITH CUBE"];

export abstract class PipeGrammar extends QueryGrammar {
  private pipeOperator = this.choice<Relation, [Relation]>("pipeOperator", (input) => [
    this.on("SELECT", () => ({ ...this.pipeSelect(input), pipeOperator: "SELECT" })),
    this.on("EXTEND", () => ({
      kind: "select",
      from: input,
      items: [STAR, ...this.namedExpressions()],
      pipeOperator: "EXTEND",
    })),
    this.on("SET", () => this.pipeSet(input)),
    this.on("DROP", () => ({
      kind: "select",
      from: input,
      items: [{ kind: "star", except: this.list(() => [this.identifier()]) }],
      pipeOperator: "DROP",
    })),
    this.on("AS", () => ({ kind: "alias", input, name: this.identifier() })),
    this.on("WHERE", () => ({ kind: "filter", input, condition: this.expression(), isPipe: true })),
    this.on("AGGREGATE", () => this.pipeAggregate(input)),
    this.otherwise(() => {
      if (this.at("LATERAL")) this.fail();
      const result = this.extended(input) ?? this.pipeOrganized(this.setOperations(this.sampled(input)));
      return result === input ? this.fail() : result;
    }),
  ]);

  protected piped(input: Relation): Relation {
    return this.pipeOperator(input);
  }

  private pipeSelect(from: Relation): SelectRelation {
    return { ...this.selectList(), from, windows: this.windows() };
  }

  private pipeOrganized(input: Relation): Relation {
    const result = this.organized(input);
    const isSliced = result !== input && (result.kind === "limit" || result.kind === "offset");
    const sliced = isSliced && (result.input.kind === "offset" && result.input !== input ? result.input : result);
    if (!sliced || sliced.input === input) return result;
    const text = "ORDER BY and LIMIT cannot coexist in the same SQL pipe operator. Give each a '|>' of its own.";
    throw parseError("MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS", text, "42000", this.position());
  }

  /** Each assignment sees the ones before it. */
  private pipeSet(input: Relation): Relation {
    const columns = this.list(() => {
      if (this.at(".", 2)) throw notAllowed("SQL pipe syntax |> SET operator with multi-part assignment key");
      return { name: this.identifier(), value: this.required("=", () => this.expression()) };
    });
    return columns.reduce<Relation>(
      (before, column) => ({
        kind: "withColumns",
        // The column must be there already.
        input: { kind: "passThrough", input: before, expressions: [col(column.name)] },
        columns: [column],
        isPipe: true,
      }),
      input,
    );
  }

  private pipeAggregate(input: Relation): Relation {
    if (this.atStatementEnd() || this.at("|>"))
      throw notAllowed("The AGGREGATE clause requires a list of aggregate expressions or of grouping expressions");
    const items = this.at("GROUP BY") ? [] : this.namedExpressions();
    const keys = this.after("GROUP BY", () => this.list(() => this.pipeKey())) ?? [];
    return { kind: "aggregate", input, grouping: { kind: "plain", keys }, items, isPipe: true };
  }

  private pipeKey(): Expression {
    this.rejectGroupingSets();
    const key = this.namedExpression();
    this.rejectGroupingSets();
    return key;
  }

  private rejectGroupingSets(): void {
    if (!GROUPING_SETS.some((phrase) => this.at(phrase))) return;
    const text = "The feature is not supported: |> AGGREGATE with GROUP BY ALL, ROLLUP, CUBE or GROUPING SETS.";
    throw parseError("UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE", text, "0A000", this.position());
  }
}
