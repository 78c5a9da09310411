import { widerType } from "../../types/coercion";
import { field, findField, sameName, sameType, structOf, type DataType, type Field } from "../../types/data-type";
import { requireComparableRows } from "../checks";
import { newColumns, type Environment } from "../environment";
import { analysisError, fieldNotFound, ordinal, quoteType, requireDistinctNames } from "../errors";
import { coerce } from "../expressions/casts";
import { missingAmong } from "../expressions/columns";
import { fieldsOf, mapElements, rebuildStruct } from "../expressions/fields";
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
    ? pairByName(leftColumns, right, node, env)
    : pairByPosition(leftColumns, rightColumns, node);
  const fields = pairs.map((pair, i) => commonField(pair, i, node, env));
  // The result's columns count as the left side's, so `left["id"]` still names one.
  const columns = newColumns(fields, env).map((column, i) => {
    const { lineage, qualifier } = left.scope.columns[i] ?? {};
    return { ...column, lineage, qualifier: sameType(pairs[i][0].type, column.type) ? qualifier : undefined };
  });
  const inputs = [left, right].map(({ plan }, side): Output => {
    const builder = new PlanBuilder(plan, env);
    const ids = pairs.map((pair, i) => builder.columnOf(coerce(pair[side], fields[i].type, env)));
    return { plan: builder.plan, columns: ids };
  });
  if (node.operator === "union") {
    env.tally.splitBy ??= "a union";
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
    {
      operator: titleOf(node),
      firstNumColumns: `${left.length}`,
      invalidOrdinalNum: "second",
      invalidNumColumns: `${right.length}`,
    },
  );
}

function pairByName(left: Typed[], right: Analyzed, node: SetOperation, env: Environment): Typed[][] {
  const others = right.scope.columns.map((column) => referTo(column));
  const [leftFields, rightFields] = [left, others].map((side) =>
    side.map((value) => field(outputName(value), value.type)),
  );
  const missing = leftFields.find(({ name }) => !findField(structOf(rightFields), name));
  if (!node.allowMissingColumns) {
    if (missing) throw missingAmong(missing.name, right.scope);
    pairByPosition(left, others, node);
  }
  const { fields } = mergedShape(structOf(leftFields), structOf(rightFields), node);
  return fields.map((target) => [left, others].map((side) => reshapedField(side, target, env)));
}

/** The fields of both, in the left one's order. The types of their leaves are settled later. */
function mergedShape<T extends DataType>(left: T, right: DataType, node: SetOperation): T {
  if (left.kind === "array" && right.kind === "array")
    return { ...left, element: mergedShape(left.element, right.element, node) };
  if (left.kind !== "struct" || right.kind !== "struct") return left;
  [left.fields, right.fields].forEach((fields) => requireDistinctNames(fields.map(({ name }) => name)));
  const shared = left.fields.map((own) => {
    const other = findField(right, own.name);
    if (other) return { ...own, type: mergedShape(own.type, other.type, node) };
    if (node.allowMissingColumns) return own;
    throw fieldNotFound(own.name, right.fields);
  });
  const extra = right.fields.filter(({ name }) => !findField(left, name));
  if (extra.length > 0 && !node.allowMissingColumns) throw incompatibleColumns(left, right, 0, node);
  return { ...left, fields: [...shared, ...extra] };
}

function reshapedField(values: Typed[], target: Field, env: Environment): Typed {
  const value = values.find((candidate) => sameName(outputName(candidate), target.name));
  return named(value ? reshaped(value, target.type, env) : literal(null, target.type), target.name, value?.metadata);
}

function reshaped(value: Typed, shape: DataType, env: Environment): Typed {
  if (sameType(value.type, shape) || value.type.kind !== shape.kind) return value;
  if (shape.kind === "array") return mapElements(value, (element) => reshaped(element, shape.element, env), env);
  if (shape.kind !== "struct") return value;
  return rebuildStruct(
    value,
    shape.fields.map((target) => reshapedField(fieldsOf(value), target, env)),
    env,
  );
}

function incompatibleColumns(left: DataType, right: DataType, index: number, node: SetOperation): Error {
  return analysisError(
    "INCOMPATIBLE_COLUMN_TYPE",
    "42825",
    `${titleOf(node)} can only be performed on tables with compatible column types. The ${ordinal(index)} column of the second table is ${quoteType(right)} type which is not compatible with ${quoteType(left)} at the same column of the first table.`,
  );
}

function commonField([left, right]: Typed[], index: number, node: SetOperation, env: Environment): Field {
  // INTERSECT and EXCEPT return only the left side's values, so its nested nullability stands.
  const isLeftType = node.operator !== "union" && sameType(left.type, right.type);
  const type = isLeftType
    ? left.type
    : (widerType(left.type, right.type, env.ansi) ?? sameShape(left.type, right.type));
  if (!type) throw incompatibleColumns(left.type, right.type, index, node);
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
  const fields = left.fields.flatMap((own, i) => {
    const type = sameShape(own.type, right.fields[i].type);
    return type ? [{ ...own, type, nullable: own.nullable || right.fields[i].nullable }] : [];
  });
  return fields.length === left.fields.length ? structOf(fields) : undefined;
}
