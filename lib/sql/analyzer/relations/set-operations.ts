import { notSupported } from "@/lib/common/errors";
import { widerType } from "../../types/coercion";
import { sameName, sameType, structOf, type DataType, type Field } from "../../types/data-type";
import { containsType, requireComparableRows } from "../checks";
import { newColumns, type Environment } from "../environment";
import { analysisError, ordinal, quoteNames, quoteType, requireDistinctNames } from "../errors";
import { coerce } from "../expressions/casts";
import { missingAmong } from "../expressions/columns";
import { fieldsOf, rebuildStruct } from "../expressions/fields";
import { literal } from "../expressions/literals";
import { PlanBuilder } from "../lowering";
import { idsOf, referTo, type Analyzed } from "../scope";
import type { Typed } from "../typed";
import type { Output, Plan } from "../typed-plan";
import { analyzeRelation, type RelationOf } from "./analyze";
import { named, outputName } from "./projection";
import { distinctRows } from "./rows";

type SetOperation = RelationOf<"setOperation">;

export async function analyzeSetOperation(node: SetOperation, env: Environment): Promise<Analyzed> {
  const left = await analyzeRelation(node.left, env);
  return combineRows(node, left, await analyzeRelation(node.right, env), env);
}

export function combineRows(node: SetOperation, left: Analyzed, right: Analyzed, env: Environment): Analyzed {
  const [leftColumns, rightColumns] = [left, right].map(({ scope }) => scope.columns.map((column) => referTo(column)));
  const pairs = node.byName
    ? pairByName(leftColumns, rightColumns, node, env, right)
    : pairByPosition(leftColumns, rightColumns, node);
  const fields = pairs.map((pair, i) => commonField(pair, i, node, env));
  // The result's columns count as the left side's, so `left["id"]` still names one.
  const columns = newColumns(fields, env).map((column, i) => ({ ...column, lineage: left.scope.columns[i]?.lineage }));
  const inputs = [left, right].map(({ plan }, side): Output => {
    const builder = new PlanBuilder(plan, env);
    const ids = pairs.map((pair, i) => builder.columnOf(coerce(pair[side], fields[i].type, env)));
    return { plan: builder.plan, columns: ids };
  });
  if (node.operator === "union") {
    const plan: Plan = {
      kind: "setOperation",
      operator: "UNION ALL",
      inputs: inputs.flatMap(branchesOf),
      output: columns,
    };
    return node.all ? { plan, scope: { columns } } : distinctRows({ plan, scope: { columns } });
  }
  requireComparableRows(columns);
  const name = node.operator === "intersect" ? "INTERSECT" : "EXCEPT";
  return {
    plan: { kind: "setOperation", operator: node.all ? `${name} ALL` : name, inputs, output: columns },
    scope: { columns },
  };
}

/** A union of unions is one union, however many DataFrames a loop has joined into it. */
function branchesOf(input: Output, side: number): Output[] {
  const { plan, columns } = input;
  const isUnion = side === 0 && plan.kind === "setOperation" && plan.operator === "UNION ALL";
  return isUnion && idsOf(plan.output).join() === columns.join() ? plan.inputs : [input];
}

const titleOf = ({ operator, all }: SetOperation): string =>
  `${operator.toUpperCase()}${all && operator !== "union" ? " ALL" : ""}`;

function pairByPosition(left: Typed[], right: Typed[], node: SetOperation): Typed[][] {
  if (left.length === right.length) return left.map((value, i) => [value, right[i]]);
  throw analysisError(
    "NUM_COLUMNS_MISMATCH",
    "42826",
    `${titleOf(node)} can only be performed on inputs with the same number of columns, but the first input has ${left.length} columns and the second input has ${right.length} columns.`,
  );
}

function pairByName(left: Typed[], right: Typed[], node: SetOperation, env: Environment, top?: Analyzed): Typed[][] {
  [left, right].forEach((side) => requireDistinctNames(side.map(outputName)));
  const partnerOf = (value: Typed, side: Typed[]): Typed | undefined =>
    side.find((other) => sameName(outputName(other), outputName(value)));
  const blank = (value: Typed): Typed => named(literal(null, value.type), outputName(value));
  const pairs = left.map((value) => {
    const partner = partnerOf(value, right);
    if (partner) return alignFields(value, partner, node, env);
    if (node.allowMissingColumns) return [value, blank(value)];
    if (top) throw missingAmong(outputName(value), top.scope);
    const fields = right.map((field) => ({ name: outputName(field) }));
    throw analysisError(
      "FIELD_NOT_FOUND",
      "42704",
      `No such struct field \`${outputName(value)}\` in ${quoteNames(fields)}.`,
    );
  });
  const extra = right.filter((value) => !partnerOf(value, left));
  if (extra.length > 0 && !node.allowMissingColumns) pairByPosition(left, right, node);
  return [...pairs, ...extra.map((value) => [blank(value), value])];
}

function alignFields(left: Typed, right: Typed, node: SetOperation, env: Environment): Typed[] {
  if (sameType(left.type, right.type)) return [left, right];
  if (left.type.kind === "struct" && right.type.kind === "struct") {
    const pairs = pairByName(fieldsOf(left), fieldsOf(right), node, env);
    return [left, right].map((struct, side) => {
      const fields = pairs.map((pair) => named(pair[side], outputName(pair[0])));
      return named(rebuildStruct(struct, fields, env), outputName(struct));
    });
  }
  if (left.type.kind === "array" && containsType(left.type, "struct") && !widerType(left.type, right.type, env.ansi)) {
    throw notSupported("unionByName on arrays of structs whose fields differ");
  }
  return [left, right];
}

function commonField([left, right]: Typed[], index: number, node: SetOperation, env: Environment): Field {
  const type = widerType(left.type, right.type, env.ansi) ?? sameShape(left.type, right.type);
  if (!type) {
    throw analysisError(
      "INCOMPATIBLE_COLUMN_TYPE",
      "42825",
      `${titleOf(node)} can only be performed on tables with compatible column types. The ${ordinal(index)} column of the second table is ${quoteType(right.type)} type which is not compatible with ${quoteType(left.type)} at the same column of the first table.`,
    );
  }
  const [first, second] = [left, right].map((side) => coerce(side, type, env).nullable);
  const nullable = { union: first || second, intersect: first && second, except: first }[node.operator];
  return { name: outputName(left), type, nullable, metadata: left.metadata };
}

/** Structs that differ only in their fields' names take the first one's. */
function sameShape(left: DataType, right: DataType): DataType | undefined {
  if (left.kind === "array" && right.kind === "array") {
    const element = sameShape(left.element, right.element);
    return element && { ...left, element, containsNull: left.containsNull || right.containsNull };
  }
  if (left.kind !== "struct" || right.kind !== "struct") return sameType(left, right) ? left : undefined;
  if (left.fields.length !== right.fields.length) return undefined;
  const fields = left.fields.flatMap((field, i) => {
    const type = sameShape(field.type, right.fields[i].type);
    return type ? [{ ...field, type, nullable: field.nullable || right.fields[i].nullable }] : [];
  });
  return fields.length === left.fields.length ? structOf(fields) : undefined;
}
