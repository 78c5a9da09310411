/** An aggregate or window function's SQL may combine several of DuckDB's, each computed as a column below it. */
import { findKind, type TypedOf } from "../analyzer/typed";
import type { Emitter } from "../functions/definition";
import type { Compilation } from "./compilation";
import { compileExpression, emitterFor } from "./expressions";

export class Applications {
  private readonly names = new Map<string, string>();

  constructor(private readonly compilation: Compilation) {}

  /** The select list that computes DuckDB's calls. */
  get items(): string[] {
    return [...this.names].map(([sql, name]) => `${sql} AS ${name}`);
  }

  /** The name of the column that holds `sql`. */
  column(sql: string): string {
    const name = this.names.get(sql) ?? this.compilation.freshName();
    this.names.set(sql, name);
    return name;
  }

  /** The SQL of `node` over those columns. */
  compile(
    node: TypedOf<"aggregate" | "windowFunction">,
    over = "",
    traits: Pick<Emitter, "isSmall" | "part"> = {},
  ): string {
    const operands = node.children.map((child) => compileExpression(child, this.compilation));
    const ownFilter = node.hasFilter ? operands.pop() : undefined;
    // DuckDB computes the arguments of rows that the filter rejects, and a cast may fail on those.
    const guarded = operands.map((sql, i) =>
      ownFilter && findKind(node.children[i], "reference") && node.children[i].kind !== "reference"
        ? `CASE WHEN ${ownFilter} THEN ${sql} END`
        : sql,
    );
    const aggregate: Emitter["aggregate"] = (name, args, { filter, orderBy, ignoreNulls } = {}) => {
      const filters = [ownFilter, filter].filter((each) => each !== undefined).map((each) => `(${each})`);
      const inside = [
        node.distinct && "DISTINCT",
        args.join(", "),
        orderBy && `ORDER BY ${orderBy}`,
        ignoreNulls && "IGNORE NULLS",
      ];
      const call = `${name}(${inside.filter(Boolean).join(" ")})`;
      return this.column(
        [call, filters.length > 0 && `FILTER (WHERE ${filters.join(" AND ")})`, over].filter(Boolean).join(" "),
      );
    };
    const emit = emitterFor(node, this.compilation, aggregate, guarded.slice(node.argumentCount));
    return node.resolution.sql(guarded.slice(0, node.argumentCount), { ...emit, ...traits, isWindowed: over !== "" });
  }
}

const ORDER_INSENSITIVE = new Set([
  "count",
  "count_if",
  "sum",
  "avg",
  "min",
  "max",
  "rank",
  "dense_rank",
  "percent_rank",
  "cume_dist",
]);

export const dependsOnOrder = (node: TypedOf<"aggregate" | "windowFunction">): boolean =>
  !ORDER_INSENSITIVE.has(node.function);
