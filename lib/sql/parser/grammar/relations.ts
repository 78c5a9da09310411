/** The FROM clause: tables, table functions, joins, lateral views, pivots and samples. */
import type { Call, Expression } from "../../plan/expression";
import { LATERAL_JOIN_TYPES } from "../../plan/join-types";
import type { JoinType, Options, Relation, TableRelation, TimeTravel } from "../../plan/relation";
import { parseError } from "../errors";
import { Text } from "../lexer";
import { textLiteral } from "../literals";
import { CallGrammar } from "./calls";
import { membersOf } from "./operators";

const JOINS: [phrase: string, type: JoinType][] = [
  ["JOIN", "inner"],
  ["INNER JOIN", "inner"],
  ["CROSS JOIN", "cross"],
  ["LEFT JOIN", "left"],
  ["LEFT OUTER JOIN", "left"],
  ["RIGHT JOIN", "right"],
  ["RIGHT OUTER JOIN", "right"],
  ["FULL JOIN", "full"],
  ["FULL OUTER JOIN", "full"],
  ["SEMI JOIN", "semi"],
  ["LEFT SEMI JOIN", "semi"],
  ["ANTI JOIN", "anti"],
  ["LEFT ANTI JOIN", "anti"],
];
const NEVER_TABLE_ALIASES = new Set(
  "INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL PIVOT UNPIVOT TABLESAMPLE SET WATERMARK".split(" "),
);

const unsupportedSample = (method: string): Error =>
  parseError("_LEGACY_ERROR_TEMP_0015", `TABLESAMPLE(${method}) is not supported.`, "0A000");

export abstract class RelationGrammar extends CallGrammar {
  private tableSource = this.choice<Relation>("source", () => [
    this.on(
      "VALUES",
      () => this.inlineTable(),
      () => !this.atStatementEnd(2) && !this.atTableNamedValues() && !this.at("( )", 2),
    ),
    this.on(
      "STREAM",
      () => this.stream(),
      () => this.at("(", 2) || this.atIdentifier(2),
    ),
    this.otherwise(() => (this.at("(") ? this.derivedTable() : this.tableOrFunction())),
  ]);

  private extension = this.choice<Relation | undefined, [Relation]>("extension", (input) => [
    this.on("LATERAL VIEW", () => this.lateralView(input)),
    this.on("PIVOT", () => this.inParentheses(() => this.pivot(input))),
    this.on("UNPIVOT", () => this.aliased(this.unpivot(input))),
    this.otherwise(() => (input.kind === "lateralView" && this.LA(0).payload !== "|>" ? undefined : this.join(input))),
  ]);

  private atTableNamedValues(): boolean {
    return ["WHERE", "AS", "ORDER", "GROUP", "LIMIT", "JOIN", ")", "."].includes(this.peek(2));
  }

  protected from(): Relation {
    if (this.atIdentifier(2) || this.at("(", 2)) this.accept("LATERAL");
    let left = this.joined(this.relation());
    while (this.accept(",")) {
      const isLateral = this.accept("LATERAL");
      left = this.joined({ kind: "join", type: "inner", left, right: this.relation(), isLateral });
    }
    return left;
  }

  private joined(first: Relation): Relation {
    let relation = first;
    for (let longer = this.extended(relation); longer; longer = this.extended(relation)) relation = longer;
    return relation;
  }

  /** `input` with one more join, lateral view or pivot, if one follows. */
  protected extended(input: Relation): Relation | undefined {
    return this.extension(input);
  }

  private join(left: Relation): Relation | undefined {
    const position = this.position();
    const isNatural = this.accept("NATURAL");
    const [, type] = JOINS.find(([phrase]) => this.accept(phrase)) ?? [];
    if (!type) return isNatural ? this.fail() : undefined;
    const isLateral = this.accept("LATERAL");
    if (isNatural && (isLateral || type === "cross")) {
      const text = `The join types NATURAL and ${isLateral ? "LATERAL" : "CROSS"} are incompatible.`;
      throw parseError("INCOMPATIBLE_JOIN_TYPES", text, "42613", position);
    }
    if (isLateral && !LATERAL_JOIN_TYPES.includes(type)) {
      const text = `The ${type.toUpperCase()} JOIN with LATERAL correlation is not allowed. Use an INNER or LEFT OUTER JOIN instead.`;
      throw parseError("INVALID_LATERAL_JOIN_TYPE", text, "42613", position);
    }
    const join = { kind: "join", left, right: this.relation(), type, isNatural, isLateral, position } as const;
    if (isNatural) return join;
    if (isLateral && this.at("USING")) {
      throw parseError(
        "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING",
        "The feature is not supported: JOIN USING with LATERAL correlation.",
        "0A000",
        position,
      );
    }
    if (this.accept("USING")) return { ...join, using: this.identifierList() };
    return { ...join, on: this.after("ON", () => this.expression()) };
  }

  protected relation(): Relation {
    const source = this.placed(() => this.nested(this.tableSource));
    // No word is reserved, so a clause that the text leaves empty is an alias.
    if (this.atStatementEnd(2) && ["WHERE", "HAVING", "LIMIT", "OFFSET"].includes(this.peek()))
      return { kind: "alias", input: source, name: this.identifier() };
    const relation = this.aliased(
      source.kind === "tableFunction" || source.kind === "values" ? source : this.sampled(source),
    );
    if (this.at("WATERMARK")) this.refuse("watermarks");
    return relation;
  }

  protected tableAlias(): string | undefined {
    const hasAlias = this.accept("AS") || (this.atImplicitAlias() && !NEVER_TABLE_ALIASES.has(this.peek()));
    return hasAlias ? this.strictIdentifier() : undefined;
  }

  protected aliased(input: Relation): Relation {
    const name = this.tableAlias();
    if (name === undefined) return input;
    return {
      kind: "alias",
      input,
      name,
      columns: this.at("(") ? this.identifierList() : undefined,
      position: input.position,
    };
  }

  protected inlineTable(): Relation {
    return { kind: "values", rows: this.list(() => membersOf(this.expression())) };
  }

  private derivedTable(): Relation {
    const isQuery = this.atQueryInParentheses();
    return this.inParentheses(() => (isQuery ? this.subquery() : this.joined(this.relation())));
  }

  /** An unnamed subquery still hides the names of the tables inside it. */
  private subquery(): Relation {
    return { kind: "alias", input: this.query(), name: "__auto_generated_subquery_name" };
  }

  private stream(): Relation {
    const source = this.at("(") ? this.inParentheses(() => this.tableOrFunction()) : this.tableOrFunction();
    const options = source.kind === "table" && this.readOptions();
    return { ...source, ...(options && { options }), isStreaming: true };
  }

  private tableOrFunction(): Relation & { kind: "table" | "tableFunction" } {
    const name = this.name();
    if (!this.at("(")) return this.table(name);
    const called: Pick<Call, "name" | "args" | "namedArgs"> = { name: name.join(".").toLowerCase(), args: [] };
    this.inParentheses(() => this.callArguments(called, () => this.tableArgument()));
    return { kind: "tableFunction", namedArgs: {}, ...called };
  }

  private tableArgument(): Expression {
    if (!this.accept("TABLE")) return this.expression();
    const read = (): Relation => (this.at("SELECT") ? this.query() : { kind: "table", name: this.name() });
    return { kind: "scalarSubquery", query: this.at("(") ? this.inParentheses(read) : read() };
  }

  table(name: string[]): TableRelation {
    return { kind: "table", name, asOf: this.timeTravel(), options: this.readOptions() };
  }

  private readOptions(): Options | undefined {
    return this.at("WITH (") ? this.required("WITH", () => this.options("true")) : undefined;
  }

  protected timeTravel(): TimeTravel | undefined {
    if (this.accept("@")) return this.timeTravelSuffix();
    if (this.at("AS OF", 3)) this.accept("FOR");
    if (this.acceptAny("TIMESTAMP AS OF", "SYSTEM_TIME AS OF")) return { timestamp: this.value() };
    if (!this.acceptAny("VERSION AS OF", "SYSTEM_VERSION AS OF")) return undefined;
    const isQuoted = this.atToken(Text) && /^.\d+.$/.test(this.LA(1).image);
    return { version: isQuoted ? Number(this.text()) : this.integer() };
  }

  /** `@v3` or `@yyyyMMddHHmmssSSS` */
  private timeTravelSuffix(): TimeTravel {
    if (/^V\d+$/.test(this.peek())) return { version: Number(this.next().image.slice(1)) };
    if (!/^\d{17}$/.test(this.LA(1).image)) this.fail();
    return { timestamp: textLiteral(this.next().image.replace(/(....)(..)(..)(..)(..)(..)/, "$1-$2-$3 $4:$5:$6.")) };
  }

  protected sampled(input: Relation): Relation {
    if (!this.accept("TABLESAMPLE")) return input;
    const sample = this.inParentheses((): Relation | number => {
      if (this.at(")"))
        throw parseError("_LEGACY_ERROR_TEMP_0014", "TABLESAMPLE does not accept empty inputs.", "42601");
      if (this.accept("BUCKET")) return this.bucketShare();
      if (this.at("PERCENT", this.at("-") ? 3 : 2)) return this.percentage();
      if (/^\d+[BKMG]$/.test(this.peek())) throw unsupportedSample("byteLengthLiteral");
      const count = this.expression();
      this.expect("ROWS");
      return { kind: "limit", input, count };
    });
    const seed = this.after("REPEATABLE", () => this.inParentheses(() => this.integer()));
    if (typeof sample !== "number") return sample;
    if (!(sample >= 0 && sample <= 1))
      throw parseError("_LEGACY_ERROR_TEMP_0064", `Sampling fraction (${sample}) must be on interval [0, 1].`, "42601");
    return { kind: "sample", input, lower: 0, upper: sample, withReplacement: false, seed };
  }

  private bucketShare(): number {
    const share = this.integer() / this.required("OUT OF", () => this.integer());
    if (this.at("ON")) throw unsupportedSample("BUCKET x OUT OF y ON colname");
    return share;
  }

  private percentage(): number {
    const percent = this.accept("-") ? -this.number() : this.number();
    this.expect("PERCENT");
    return percent / 100;
  }

  private lateralView(input: Relation): Relation {
    const isOuter = this.accept("OUTER");
    const generator = this.placed(() => this.functionCall(this.name()));
    const name = this.at("AS") ? "" : this.identifier();
    const columns = this.accept("AS") || this.atImplicitAlias() ? this.list(() => this.identifier()) : [];
    return { kind: "lateralView", input, generator, isOuter, name, columns };
  }

  private pivot(input: Relation): Relation {
    const aggregates = this.namedExpressions();
    const columns = this.required("FOR", () => this.columnGroup());
    const values = this.required("IN", () => this.listInParentheses(() => this.namedExpression()));
    return { kind: "pivot", input, aggregates, columns, values };
  }

  private columnGroup(): Expression[] {
    const column = (): Expression => this.placed<Expression>(() => ({ kind: "column", parts: this.name() }));
    return this.at("(") ? this.listInParentheses(column) : [column()];
  }

  private unpivot(input: Relation): Relation {
    const includeNulls = this.acceptAny("INCLUDE NULLS", "EXCLUDE NULLS") === "INCLUDE NULLS";
    return this.inParentheses(() => {
      const valueColumns = this.at("(") ? this.identifierList() : [this.identifier()];
      const nameColumn = this.required("FOR", () => this.identifier());
      const values = this.required("IN", () =>
        this.listInParentheses(() => ({ columns: this.columnGroup(), label: this.tableAlias() })),
      );
      return { kind: "unpivot", input, values, nameColumn, valueColumns, includeNulls };
    });
  }
}
