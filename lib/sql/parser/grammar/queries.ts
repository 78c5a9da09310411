/** Queries: WITH, SELECT, grouping, set operations and ordering. */
import { sparkError } from "@/lib/common/errors";
import { unionAll } from "../../plan/build";
import type { Expression, WindowSpec } from "../../plan/expression";
import type { CommonTable, Grouping, Hint, Relation, SelectRelation } from "../../plan/relation";
import { sameName } from "../../types/data-type";
import { parseError } from "../errors";
import { Text } from "../lexer";
import { textLiteral } from "../literals";
import { RelationGrammar } from "./relations";

/** The table function that DESCRIBE HISTORY becomes inside a query. Its arguments are the parts of the table's name. */
export const HISTORY_FUNCTION = "describe history";

const QUERY_STARTS = new Set(["SELECT", "WITH", "VALUES", "FROM", "TABLE"]);
const QUERY_CONTINUATIONS = new Set([
  ")",
  "|>",
  "UNION",
  "INTERSECT",
  "EXCEPT",
  "MINUS",
  "ORDER",
  "SORT",
  "LIMIT",
  "OFFSET",
]);
const SET_OPERATORS = { UNION: "union", EXCEPT: "except", MINUS: "except", INTERSECT: "intersect" } as const;

/** A plain key is a set of one; ROLLUP, CUBE and GROUPING SETS each stand for several sets. */
type GroupingItem = { kind: "plain" | "rollup" | "cube" | "sets"; sets: Expression[][] };

function setsOf({ kind, sets }: GroupingItem): Expression[][] {
  if (kind === "rollup") return [...sets.map((_, dropped) => sets.slice(0, sets.length - dropped).flat()), []];
  if (kind !== "cube") return sets;
  return sets.reduceRight<Expression[][]>((rest, set) => [...rest.map((each) => [...set, ...each]), ...rest], [[]]);
}

export abstract class QueryGrammar extends RelationGrammar {
  protected abstract piped(input: Relation): Relation;

  private queryPrimary = this.choice<Relation>("queryPrimary", () => [
    this.on("SELECT", () => this.select()),
    this.on("FROM", () => this.fromFirst()),
    this.on("VALUES", () => this.aliased(this.inlineTable())),
    this.on("TABLE", () => ({ kind: "table", name: this.name() })),
    this.on("DESCRIBE HISTORY", () => this.history()),
    this.on("DESC HISTORY", () => this.history()),
    this.otherwise(() => this.inParentheses(() => this.query())),
  ]);

  protected atQuery(): boolean {
    return QUERY_STARTS.has(this.peek()) || this.atQueryInParentheses();
  }

  /** Tells `((SELECT 1) UNION …)` from `((SELECT 1) + 2)` by what follows each inner `)`. */
  protected atQueryInParentheses(distance = 1): boolean {
    if (!this.at("(", distance)) return false;
    let inner = distance + 1;
    for (; this.at("(", inner); inner++) {
      if (!QUERY_CONTINUATIONS.has(this.peek(this.pastCloser(inner)))) return false;
    }
    if (this.at("DESCRIBE HISTORY", inner) || this.at("DESC HISTORY", inner)) return true;
    return QUERY_STARTS.has(this.peek(inner)) && ![",", ")", ".", "="].includes(this.peek(inner + 1));
  }

  query(): Relation {
    return this.nested(() =>
      this.placed(() => (this.accept("WITH") ? this.commonTables()(this.queryBody()) : this.queryBody())),
    );
  }

  /** Reads what follows WITH, and gives the function that puts a query under it. */
  protected commonTables(): (body: Relation) => Relation {
    const isRecursive = !this.at("AS", 2) && this.accept("RECURSIVE");
    const tables: CommonTable[] = [];
    this.list(() => {
      const name = this.strictIdentifier();
      if (tables.some((table) => sameName(table.name, name))) {
        throw parseError(
          "DUPLICATED_CTE_NAMES",
          `CTE definition can't have duplicate names: \`${name}\`.`,
          "42602",
          this.position(),
        );
      }
      const columns = this.at("(") && !this.atQueryInParentheses() ? this.identifierList() : undefined;
      const maxLevels = this.after("MAX RECURSION LEVEL", () => this.integer());
      this.accept("AS");
      tables.push({ name, columns, maxLevels, query: this.inParentheses(() => this.query()) });
    });
    return (body) => ({ kind: "with", tables, isRecursive, body });
  }

  protected queryBody(): Relation {
    let query = this.organized(this.setOperations(this.placed(this.queryPrimary)));
    while (this.accept("|>")) query = this.piped(query);
    return query;
  }

  /** INTERSECT binds more tightly than UNION and EXCEPT. */
  protected setOperations(first: Relation, onlyIntersect = false): Relation {
    let left = first;
    for (;;) {
      const position = this.position();
      const word = onlyIntersect
        ? this.acceptAny("INTERSECT")
        : this.acceptAny("UNION", "EXCEPT", "MINUS", "INTERSECT");
      if (!word) return left;
      const all = this.acceptAny("ALL", "DISTINCT") === "ALL";
      const operand = this.placed(this.queryPrimary);
      const right = word === "INTERSECT" ? operand : this.setOperations(operand, true);
      left = { kind: "setOperation", operator: SET_OPERATORS[word], left, right, all, position };
    }
  }

  protected organized(query: Relation): Relation {
    let input = this.arranged(query);
    if (query.kind === "select" && this.at("WINDOW")) query.windows = { ...query.windows, ...this.windows() };
    const limit = this.accept("LIMIT") && !this.accept("ALL") ? this.expression() : undefined;
    if (this.accept("OFFSET")) input = { kind: "offset", input, count: this.expression() };
    return limit ? { kind: "limit", input, count: limit } : input;
  }

  /** ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY. */
  private arranged(input: Relation): Relation {
    const order = this.after("ORDER BY", () => this.order());
    const clusterBy = this.after("CLUSTER BY", () => this.expressions());
    const distributeBy = this.after("DISTRIBUTE BY", () => this.expressions());
    const sortBy = this.after("SORT BY", () => this.order());
    if ([order, clusterBy, distributeBy ?? sortBy].filter(Boolean).length > 1) {
      const text = "The feature is not supported: Combination of ORDER BY/SORT BY/DISTRIBUTE BY/CLUSTER BY.";
      throw parseError("UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES", text, "0A000", this.position());
    }
    const [keys, sorting] = [clusterBy ?? distributeBy, order ?? clusterBy ?? sortBy];
    const distributed: Relation = keys ? { kind: "repartition", input, keys } : input;
    return sorting ? { kind: "sort", input: distributed, order: sorting } : distributed;
  }

  private order(): (Relation & { kind: "sort" })["order"] {
    return this.acceptAll() ? { all: true, ...this.direction() } : this.sortKeys();
  }

  private acceptAll(): boolean {
    return !["(", ",", "."].includes(this.peek(2)) && this.accept("ALL");
  }

  /** Databricks lets a table's history stand wherever a query may. */
  private history(): Relation {
    return { kind: "tableFunction", name: HISTORY_FUNCTION, args: this.tableOrPath().map(textLiteral), namedArgs: {} };
  }

  protected tableOrPath(): string[] {
    return this.atToken(Text) ? ["delta", this.text()] : this.name();
  }

  private fromFirst(): Relation {
    const from = this.from();
    const selects: Relation[] = [];
    while (this.accept("SELECT")) selects.push(this.organized(this.select(from)));
    return selects.length > 0 ? selects.reduce(unionAll) : from;
  }

  protected selectList(): SelectRelation {
    if (this.at("TRANSFORM (") && this.at("USING", this.pastCloser(2))) this.refuse("SELECT TRANSFORM");
    const hints: Hint[] = [];
    while (this.accept("/*+")) {
      do hints.push(this.hint());
      while (this.accept(",") || !this.accept("*/"));
    }
    const distinct = !this.at(",", 2) && this.acceptAny("DISTINCT", "ALL") === "DISTINCT";
    return { kind: "select", ...(hints.length > 0 && { hints }), distinct, items: this.list(() => this.selectItem()) };
  }

  private hint(): Hint {
    return { name: this.identifier(), parameters: this.at("(") ? this.listInParentheses(() => this.primary()) : [] };
  }

  private select(input?: Relation): SelectRelation {
    const list = this.selectList();
    let from = input ?? this.after("FROM", () => this.from());
    while (from && this.at("LATERAL VIEW")) from = this.extended(from);
    const where = this.after("WHERE", () => this.expression());
    const groupBy = this.after("GROUP BY", () => this.grouping());
    const having = this.after("HAVING", () => this.expression());
    const windows = this.windows();
    const qualify = this.after("QUALIFY", () => this.expression());
    return { ...list, from, where, groupBy, having, qualify, windows: windows ?? this.windows() };
  }

  private selectItem(): Expression {
    if (
      this.LA(0).image === "," &&
      this.at("FROM") &&
      this.atIdentifier(2) &&
      ![".", "AS", "FROM"].includes(this.peek(3))
    ) {
      const text = "Trailing comma detected in SELECT clause. Remove the trailing comma before the FROM clause.";
      throw sparkError("TRAILING_COMMA_IN_SELECT", text, { sqlState: "42601", position: this.position() });
    }
    return this.namedExpression();
  }

  protected windows(): Record<string, WindowSpec> | undefined {
    const seen = new Set<string>();
    const definition = (): [string, WindowSpec] => {
      const name = this.identifier();
      if (seen.has(name)) {
        const text = `Invalid SQL syntax: The definition of window \`${name}\` is repetitive.`;
        throw parseError("INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", text, "42000", this.position());
      }
      seen.add(name);
      return [name, this.required("AS", () => this.windowSpec())];
    };
    const windows = this.after("WINDOW", () => this.list(definition));
    const [, unknown] = windows?.find(([, { name }]) => name !== undefined && !seen.has(name)) ?? [];
    if (!unknown) return windows && Object.fromEntries(windows);
    const text = `Invalid SQL syntax: Cannot resolve window reference \`${unknown.name}\`.`;
    throw parseError("INVALID_SQL_SYNTAX.UNRESOLVED_WINDOW_REFERENCE", text, "42000", this.position());
  }

  private grouping(): Grouping {
    if (this.acceptAll()) return { kind: "all" };
    const items = this.list(() => this.groupingItem());
    const keys = items.flatMap((item) => item.sets.flat());
    if (items.every((item) => item.kind === "plain")) {
      if (this.at("GROUPING SETS")) return { kind: "sets", keys, sets: this.groupingItem().sets };
      return { kind: this.accept("WITH ROLLUP") ? "rollup" : this.accept("WITH CUBE") ? "cube" : "plain", keys };
    }
    const [first] = items;
    if (items.length === 1 && first.kind !== "sets" && first.sets.every((set) => set.length === 1))
      return { kind: first.kind, keys };
    const sets = items
      .map((item) => this.boundedSets(item))
      .reduce((all, more) => {
        this.checkSetCount(all.length * more.length);
        return all.flatMap((set) => more.map((extra) => [...set, ...extra]));
      });
    return { kind: "sets", keys: [], sets };
  }

  private boundedSets(item: GroupingItem): Expression[][] {
    if (item.kind === "cube") this.checkSetCount(2 ** item.sets.length);
    return setsOf(item);
  }

  private checkSetCount(count: number): void {
    if (count > 4096) this.refuse("more than 4,096 grouping sets");
  }

  private groupingItem(): GroupingItem {
    const word = this.at("(", 2) && this.acceptAny("ROLLUP", "CUBE");
    if (word) {
      const sets = this.listInParentheses(() => this.groupingSet());
      if (sets.every((set) => set.length > 0)) return { kind: word === "CUBE" ? "cube" : "rollup", sets };
      throw parseError("_LEGACY_ERROR_TEMP_0051", `Empty set in ${word} grouping sets is not supported.`, "42601");
    }
    if (!this.accept("GROUPING SETS")) return { kind: "plain", sets: [[this.expression()]] };
    const member = (): Expression[][] =>
      this.at("(") ? [this.groupingSet()] : this.boundedSets(this.nested(() => this.groupingItem()));
    return { kind: "sets", sets: this.listInParentheses(member).flat() };
  }

  private groupingSet(): Expression[] {
    const isList = this.at("(") && (this.at(")", 2) || [",", ")"].includes(this.peek(this.pastCloser(1))));
    return isList ? this.listInParentheses(() => this.expression(), { mayBeEmpty: true }) : [this.expression()];
  }
}
