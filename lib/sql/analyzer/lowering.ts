import { rejectOuterColumns } from "./checks";
import type { Environment } from "./environment";
import { analysisError } from "./errors";
import { signatureOf } from "./signature";
import { exposeFileProperty } from "./source-file";
import { addColumnsOf, mapChildren, referenceTo, standingFor, type ColumnId, type Typed, type TypedOf } from "./typed";
import { extendedBy, type Definition, type Plan, type Slot } from "./typed-plan";

const COMPARISONS = new Set(["and", "or", "not", "=", "!=", "<=>", "<", "<=", ">", ">="]);

/**
 * Builds a plan upwards. Whatever needs more than its own row (a window, a subquery, a Python UDF)
 * becomes a step of its own, so that the expressions left are plain functions of columns.
 */
export class PlanBuilder {
  /** One step has at most one, however often it is written. */
  private timeWindow?: { id: ColumnId; signature: string };
  /** The last window that this builder added for each set of keys. */
  private readonly windowsByKeys = new Map<string, ColumnId>();

  constructor(
    public plan: Plan,
    private readonly env: Environment,
  ) {}

  /** `node` as a plain function of the plan's columns. `isCompared` holds while only comparisons enclose it. */
  lower(node: Typed, isCompared = true): Typed {
    switch (node.kind) {
      case "lateralAlias":
        return standingFor(node, referenceTo(node.id, node));
      case "let":
        node.ids.forEach((id, i) => this.define(node.children[i], id));
        return standingFor(node, this.lower(node.children[node.ids.length]));
      case "window":
        return this.addWindow(node);
      case "timeWindows":
      case "sessionWindow":
        return this.addTimeWindows(node);
      case "rowId":
        return this.add(node, (id) => ({ kind: "rowIds", input: this.plan, output: [{ id, type: node.type }] }));
      case "fileProperty": {
        const { plan, id } = exposeFileProperty(this.plan, node, this.env);
        this.plan = plan;
        return standingFor(node, referenceTo(id, node));
      }
      case "grouping":
        throw groupingOutsideSets();
    }
    if (node.kind === "reference" && node.isOuter && !isCompared) {
      // DuckDB cannot read an outer column inside a lambda, and the SQL of any function may hold one.
      return this.add(node, (id) => ({ kind: "extend", input: this.plan, definitions: [{ id, value: node }] }));
    }
    const compares = isCompared && node.kind === "call" && COMPARISONS.has(node.function);
    const lowered = mapChildren(node, (child) => this.lower(child, compares || node.kind === "subquery"));
    if (lowered.kind === "subquery") {
      return this.add(lowered, (id) => ({ kind: "subquery", input: this.plan, id, value: lowered }));
    }
    if (lowered.kind === "pythonUdf") {
      return this.add(lowered, (id) => ({ kind: "pythonUdf", input: this.plan, id, value: lowered }));
    }
    if (isRandomValue(lowered)) {
      // A function's SQL may repeat an argument, and each copy would draw a value of its own.
      return this.add(lowered, (id) => ({ kind: "extend", input: this.plan, definitions: [{ id, value: lowered }] }));
    }
    return lowered;
  }

  /** Computes `node` as the column `id`. */
  define(node: Typed, id: ColumnId = this.env.newId()): ColumnId {
    const value = this.lower(node);
    this.extend([{ id, value }]);
    return id;
  }

  /** Adds definitions that are already lowered. */
  extend(definitions: Definition[]): void {
    this.plan = extendedBy(this.plan, definitions);
  }

  /** The column that holds `node`, which is computed unless it is one already. */
  columnOf(node: Typed): ColumnId {
    const value = this.lower(node);
    return value.kind === "reference" && !value.isOuter ? value.id : this.define(value);
  }

  filter(condition: Typed): void {
    const lowered = this.lower(condition);
    this.plan = { kind: "filter", input: this.plan, condition: lowered };
  }

  generate(generator: Typed, output: Slot[], isOuter = false): void {
    const list = mapChildren(generator, (child) => this.lower(child, false));
    this.plan = { kind: "generate", input: this.plan, list, isOuter, output };
  }

  private add(node: Typed, step: (id: ColumnId) => Plan): Typed {
    const id = this.env.newId();
    this.plan = step(id);
    return standingFor(node, referenceTo(id, node));
  }

  private addTimeWindows(node: TypedOf<"timeWindows" | "sessionWindow">): Typed {
    const signature = signatureOf(node);
    if (!this.timeWindow) {
      const id = this.env.newId();
      this.timeWindow = { id, signature };
      if (node.kind === "timeWindows") this.generate(node, [{ id, type: node.type }]);
      else {
        this.filter(node.children[1]);
        this.define(node.children[0], id);
      }
    }
    if (this.timeWindow.signature === signature) return standingFor(node, referenceTo(this.timeWindow.id, node));
    throw analysisError(
      "_LEGACY_ERROR_TEMP_1039",
      undefined,
      "Multiple time/session window expressions would result in a cartesian product of rows, therefore they are currently not supported.",
    );
  }

  private addWindow(node: TypedOf<"window">): Typed {
    rejectOuterColumns(node);
    const [application, ...keys] = node.children;
    const children = [this.lower(application), ...keys.map((key) => referenceTo(this.columnOf(key), key))];
    const value = { ...node, children };
    return this.add(node, (id) => {
      const { plan } = this;
      const reads = addColumnsOf(value, new Set());
      const sorting = JSON.stringify([keys.map(signatureOf), node.directions]);
      const sibling = this.windowsByKeys.get(sorting);
      this.windowsByKeys.set(sorting, id);
      if (plan.kind !== "window" || plan.definitions.some((earlier) => reads.has(earlier.id))) {
        return { kind: "window", input: plan, definitions: [{ id, value }] };
      }
      // Windows in one step share their sorts. Spark computes those of one select list with equal keys together.
      const place = plan.definitions.findIndex((earlier) => earlier.id === sibling) + 1 || plan.definitions.length;
      return { ...plan, definitions: plan.definitions.toSpliced(place, 0, { id, value }) };
    });
  }
}

function isRandomValue(node: Typed): boolean {
  return (
    node.kind === "call" &&
    node.isVolatile === true &&
    node.type.kind !== "null" &&
    addColumnsOf(node, new Set()).size === 0 &&
    node.children.every(({ kind }) => kind === "literal" || kind === "cast")
  );
}

export function groupingOutsideSets(): Error {
  return analysisError(
    "UNSUPPORTED_GROUPING_EXPRESSION",
    "42K0E",
    "grouping()/grouping_id() can only be used with GroupingSets/Cube/Rollup.",
  );
}
