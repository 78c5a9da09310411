/** Function calls, the calls with a syntax of their own, windows and sort keys. */
import { call } from "../../plan/build";
import type { Call, Expression, FrameBound, WindowSpec } from "../../plan/expression";
import { parseError } from "../errors";
import { Text } from "../lexer";
import { textLiteral } from "../literals";
import { PrimaryGrammar } from "./primaries";

const TIME_UNIT = /^(YEAR|QUARTER|MONTH|WEEK|DAY|DAYOFYEAR|HOUR|MINUTE|(MILLI|MICRO)?SECOND)$/;
/** The functions that also take IGNORE NULLS inside their parentheses. */
const IGNORING_INSIDE = ["first", "last", "any_value"];
const TRIMS = { BOTH: "trim", LEADING: "ltrim", TRAILING: "rtrim" };

export abstract class CallGrammar extends PrimaryGrammar {
  private callWithOwnSyntax = this.choice<Expression | undefined>("callWithOwnSyntax", () => [
    ...["CAST", "TRY_CAST"].map((name) =>
      this.on(
        name,
        () => this.cast(name === "TRY_CAST"),
        () => this.countInside("AS", 2) > 0,
      ),
    ),
    this.on(
      "EXISTS",
      () => ({ kind: "exists", query: this.inParentheses(() => this.query()) }),
      () => this.atQueryInParentheses(2),
    ),
    this.on("STRUCT", () => ({
      ...call("struct"),
      args: this.listInParentheses(() => this.namedExpression(), { mayBeEmpty: true }),
    })),
    this.on(
      "EXTRACT",
      () => this.inParentheses(() => this.extract()),
      () => this.at("FROM", 4),
    ),
    this.on("POSITION", () => this.inParentheses(() => this.positionCall())),
    this.on("TRIM", () => this.inParentheses(() => this.trim())),
    this.on("SUBSTRING", () => this.wordedCall("substring", "FROM", "FOR")),
    this.on("SUBSTR", () => this.wordedCall("substr", "FROM", "FOR")),
    this.on("OVERLAY", () => this.wordedCall("overlay", "PLACING", "FROM", "FOR")),
    ...["TIMESTAMPADD", "DATEADD", "DATE_ADD"].map((name) =>
      this.on(
        name,
        () => this.unitCall("timestampadd"),
        () => this.atUnitCall(),
      ),
    ),
    ...["TIMESTAMPDIFF", "TIMEDIFF", "DATEDIFF", "DATE_DIFF"].map((name) =>
      this.on(
        name,
        () => this.unitCall("timestampdiff"),
        () => this.atUnitCall(),
      ),
    ),
    this.otherwise(() => undefined),
  ]);

  private frameBound = this.choice<FrameBound>("frameBound", () => [
    this.on("UNBOUNDED PRECEDING", () => ({ kind: "unboundedPreceding" })),
    this.on("UNBOUNDED FOLLOWING", () => ({ kind: "unboundedFollowing" })),
    this.on("CURRENT ROW", () => ({ kind: "currentRow" })),
    this.otherwise(() => {
      const offset = this.value();
      const side = this.acceptAny("PRECEDING", "FOLLOWING") ?? this.fail();
      return { kind: side === "PRECEDING" ? "preceding" : "following", offset };
    }),
  ]);

  protected specialCall(): Expression | undefined {
    return this.callWithOwnSyntax();
  }

  private cast(isTry: boolean): Expression {
    return this.inParentheses(() => ({
      kind: "cast",
      child: this.expression(),
      type: this.required("AS", () => this.dataType()),
      isTry,
    }));
  }

  private extract(): Expression {
    const field = this.atToken(Text) ? this.text() : this.identifier();
    return call(
      "extract",
      textLiteral(field),
      this.required("FROM", () => this.value()),
    );
  }

  private positionCall(): Expression {
    const sought = this.value();
    if (this.accept("IN")) return call("locate", sought, this.value());
    return call("position", sought, ...this.required(",", () => this.expressions()));
  }

  private trim(): Expression {
    const side = this.at(")", 2) ? undefined : this.acceptAny("BOTH", "LEADING", "TRAILING");
    const args = this.at("FROM") ? [] : [this.expression()];
    if (this.accept("FROM") || (!side && this.accept(","))) args.push(this.expression());
    else if (side) this.fail();
    return call(TRIMS[side ?? "BOTH"], ...args);
  }

  /** A call whose arguments are parted by commas or by `words` in turn. */
  private wordedCall(name: string, ...words: string[]): Expression {
    return this.inParentheses(() => {
      const args = [this.expression()];
      while (this.acceptAny(",", ...words.slice(args.length - 1, args.length))) args.push(this.expression());
      return { ...call(name), args };
    });
  }

  /** `date_add(DAY, 1, t)` has a unit, but in `date_add(day, 1)` that word is a column. */
  private atUnitCall(): boolean {
    return (TIME_UNIT.test(this.peek(3)) || this.atToken(Text, 3)) && this.at(",", 4) && this.countInside(",", 2) > 1;
  }

  private unitCall(name: string): Expression {
    if (this.atToken(Text, 2)) {
      const text = `The value of parameter(s) \`unit\` in \`${this.LA(0).image}\` is invalid: expects a unit without quotes, such as DAY, but got the string literal ${this.LA(2).image}.`;
      throw parseError("INVALID_PARAMETER_VALUE.DATETIME_UNIT", text, "22023", this.position());
    }
    return this.inParentheses(() =>
      call(name, textLiteral(this.identifier()), ...this.required(",", () => this.expressions())),
    );
  }

  protected functionCall(name: string[]): Expression {
    const result = call(name.join(".").toLowerCase());
    this.inParentheses(() => {
      if (!this.at(")", 2) && !this.at(",", 2) && this.acceptAny("DISTINCT", "ALL") === "DISTINCT")
        result.distinct = true;
      this.callArguments(result, () => this.expression());
      if (IGNORING_INSIDE.includes(result.name) && this.accept("IGNORE NULLS")) result.ignoreNulls = true;
    });
    if (this.accept("WITHIN GROUP"))
      result.withinGroup = this.inParentheses(() => this.required("ORDER BY", () => this.sortKeys()));
    if (this.at("FILTER ( WHERE")) {
      result.filter = this.required("FILTER", () =>
        this.inParentheses(() => this.required("WHERE", () => this.expression())),
      );
    }
    const treatment = this.acceptAny("IGNORE NULLS", "RESPECT NULLS");
    if (treatment) result.ignoreNulls = treatment === "IGNORE NULLS";
    return this.accept("OVER") ? { kind: "window", child: result, spec: this.windowSpec() } : result;
  }

  /** Adds the arguments, `name => value` ones included, to `target`. */
  protected callArguments(target: Pick<Call, "name" | "args" | "namedArgs">, read: () => Expression): void {
    if (this.at(")")) return;
    this.list(() => {
      const name = this.argumentName();
      const { namedArgs } = target;
      if (name !== undefined) {
        if (namedArgs && Object.hasOwn(namedArgs, name)) throw this.repeatedArgument(target.name, name);
        target.namedArgs = { ...namedArgs, [name]: read() };
      } else if (namedArgs) throw this.latePositionalArgument(target.name, Object.keys(namedArgs)[0]);
      else target.args.push(read());
    });
  }

  private argumentName(): string | undefined {
    const isNamed = this.at("=>", 2) || (this.at(".", 2) && this.at("=>", 4));
    const name = isNamed ? this.optionKey() : undefined;
    if (isNamed) this.expect("=>");
    return name;
  }

  private repeatedArgument(routine: string, name: string): Error {
    return parseError(
      "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE",
      `Call to routine \`${routine}\` is invalid because it includes multiple argument assignments to the same parameter name \`${name}\`. More than one named argument referred to the same parameter. Please assign a value only once.`,
      "4274K",
      this.position(),
    );
  }

  private latePositionalArgument(routine: string, name: string): Error {
    return parseError(
      "UNEXPECTED_POSITIONAL_ARGUMENT",
      `Cannot invoke routine \`${routine}\` because it contains positional argument(s) following the named argument assigned to \`${name}\`; please rearrange them so the positional arguments come first and then retry the query again.`,
      "4274K",
      this.position(),
    );
  }

  protected windowSpec(): WindowSpec {
    if (!this.at("(")) return { name: this.identifier(), partitionBy: [], orderBy: [] };
    return this.inParentheses(() => {
      if (this.atIdentifier() && this.at(")", 2)) return this.windowSpec();
      if (this.accept("CLUSTER BY")) return { partitionBy: this.expressions(), orderBy: [], frame: this.frame() };
      const partitionBy = this.acceptAny("PARTITION BY", "DISTRIBUTE BY") ? this.expressions() : [];
      const orderBy = this.acceptAny("ORDER BY", "SORT BY") ? this.sortKeys() : [];
      return { partitionBy, orderBy, frame: this.frame() };
    });
  }

  private frame(): WindowSpec["frame"] {
    const word = this.acceptAny("ROWS", "RANGE");
    if (!word) return undefined;
    const unit = word === "ROWS" ? "rows" : "range";
    if (!this.accept("BETWEEN")) return { unit, start: this.frameBound(), end: { kind: "currentRow" } };
    return { unit, start: this.frameBound(), end: this.required("AND", this.frameBound) };
  }

  protected sortKeys(): Expression[] {
    return this.list(() =>
      this.placed<Expression>(() => ({ kind: "sortOrder", child: this.expression(), ...this.direction() })),
    );
  }

  protected direction(): { descending: boolean; nulls?: "first" | "last" } {
    const descending = this.acceptAny("ASC", "DESC") === "DESC";
    if (this.accept("NULLS FIRST")) return { descending, nulls: "first" };
    return this.accept("NULLS LAST") ? { descending, nulls: "last" } : { descending };
  }
}
