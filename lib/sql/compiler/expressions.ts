/** Writes the DuckDB SQL of a typed expression. */
import { isVolatile, operandsOf, type ColumnId, type Typed, type TypedOf } from "../analyzer/typed";
import { castSql } from "../functions/cast/cast";
import type { Emitter } from "../functions/definition";
import { sqlLiteral } from "../runtime/literal";
import { fieldName } from "../runtime/physical";
import { sameType } from "../types/data-type";
import { columnSql } from "./block";

export interface Writer {
  freshName(): string;
  /** The SQL of the lambda parameters in reach. */
  parameters?: ReadonlyMap<ColumnId, string>;
}

type Handler<Node> = (node: Node, writer: Writer) => string;

const HANDLERS: { [Kind in Typed["kind"]]?: Handler<TypedOf<Kind>> } = {
  literal: ({ value, type }) => sqlLiteral(value, type),
  reference: ({ id }) => columnSql(id),
  parameter: ({ id }, { parameters }) => parameters?.get(id) ?? misplaced("lambda parameter"),
  cast: compileCast,
  field: compileField,
  struct: compileStruct,
  case: compileCase,
  call: compileCall,
  generator: compileCall,
  timeWindows: compileTimeWindows,
};

export function compileExpression(node: Typed, writer: Writer): string {
  const handler = HANDLERS[node.kind] as Handler<Typed> | undefined;
  return handler ? handler(node, writer) : misplaced(node.kind);
}

function misplaced(what: string): never {
  throw new Error(`The analyzer left a ${what} where none can be compiled.`);
}

function compileCast({ children: [child], type, mode }: TypedOf<"cast">, writer: Writer): string {
  if (sameType(child.type, type)) return compileExpression(child, writer);
  return withOperands([child], writer, ([sql]) => castSql(sql, child.type, type, mode, writer));
}

function compileField({ children: [child], index, column }: TypedOf<"field">, writer: Writer): string {
  if (column !== undefined) return columnSql(column);
  const extract = (struct: string): string => `struct_extract(${struct}, '${fieldName(index)}')`;
  const sql = compileExpression(child, writer);
  if (child.type.kind === "struct") return extract(sql);
  const element = writer.freshName();
  return `list_transform(${sql}, lambda ${element}: ${extract(element)})`;
}

function compileStruct({ children, type }: Typed, writer: Writer): string {
  if (children.length === 0) return sqlLiteral([], type);
  return `{${children.map((child, i) => `${fieldName(i)}: ${compileExpression(child, writer)}`).join(", ")}}`;
}

function compileCase({ children }: Typed, writer: Writer): string {
  const keyword = (i: number): string => (i % 2 === 1 ? "THEN" : i === children.length - 1 ? "ELSE" : "WHEN");
  return `(CASE ${children.map((child, i) => `${keyword(i)} ${compileExpression(child, writer)}`).join(" ")} END)`;
}

function compileCall(node: TypedOf<"call" | "generator">, writer: Writer): string {
  if (node.function === "and" || node.function === "or") return compileConnective(node, node.function, writer);
  const emit = emitterFor(node, writer, () => misplaced("aggregate"));
  return withOperands(node.children, writer, (args) => node.resolution.sql(args, emit));
}

/** Narrower than `takesAnyValue`, which leaves overflow aside: `n < 1000 AND n * n > 5` needs its guard too. */
const NEVER_FAILING = new Set("and or not = != <=> < <= > >= in between isnull isnotnull".split(" "));

function canFail(node: Typed): boolean {
  if (node.kind === "cast") return node.children[0].kind !== "literal";
  return (node.kind === "call" && !NEVER_FAILING.has(node.function)) || node.children.some(canFail);
}

/** Spark stops at the first operand that decides, so `n = 0 OR 1 / n > 1` is safe. DuckDB computes them all. */
function compileConnective(node: Typed, name: "and" | "or", writer: Writer): string {
  const operands = operandsOf(node, name);
  const parts = operands.map((operand) => compileExpression(operand, writer));
  const all = `(${parts.join(` ${name.toUpperCase()} `)})`;
  const guards = parts.slice(0, Math.max(0, operands.findLastIndex(canFail)));
  if (guards.length === 0) return all;
  const exits = guards.map((sql) => (name === "or" ? `WHEN ${sql} THEN TRUE` : `WHEN NOT ${sql} THEN FALSE`));
  return `(CASE ${exits.join(" ")} ELSE ${all} END)`;
}

export function emitterFor(
  node: Typed,
  writer: Writer,
  aggregate: Emitter["aggregate"],
  withinGroup: string[] = [],
): Emitter {
  return {
    aggregate,
    withinGroup,
    freshName: writer.freshName,
    lambda(index, names) {
      const lambda = node.children[index];
      if (lambda.kind !== "lambda") return misplaced("value");
      const own = lambda.parameters.map((id, i) => [id, names[i]] as const);
      return compileExpression(lambda.children[0], {
        freshName: writer.freshName,
        parameters: new Map([...(writer.parameters ?? []), ...own]),
      });
    },
  };
}

const MAX_REPEATED_SQL = 600;

/**
 * Writes SQL around operands. One that the SQL repeats is computed once when it is volatile or
 * long, or nested calls would grow exponentially.
 */
function withOperands(operands: Typed[], writer: Writer, write: (args: string[]) => string): string {
  const args = operands.map((operand) => (operand.kind === "lambda" ? "" : compileExpression(operand, writer)));
  const sql = write(args);
  const isRepeated = (arg: string, i: number): boolean => {
    if (operands[i].children.length === 0 || arg === "" || sql.length < 2 * arg.length) return false;
    const copies = sql.split(arg).length - args.filter((other) => other.includes(arg)).length;
    return copies > 1 && (arg.length * (copies - 1) > MAX_REPEATED_SQL || isVolatile(operands[i]));
  };
  const names = args.map((arg, i) => (isRepeated(arg, i) ? writer.freshName() : undefined));
  if (names.every((name) => name === undefined)) return `(${sql})`;
  const body = write(args.map((arg, i) => names[i] ?? arg));
  return names.reduceRight<string>(
    (inner, name, i) => (name ? `list_transform([${args[i]}], lambda ${name}: ${inner})[1]` : inner),
    body,
  );
}

function compileTimeWindows(
  { children: [time], duration, slide, offset }: TypedOf<"timeWindows">,
  writer: Writer,
): string {
  const micros = `epoch_us(${compileExpression(time, writer)})`;
  const lastStart = `${micros} - ((${micros} - (${offset})) % ${slide} + ${slide}) % ${slide}`;
  const start = writer.freshName();
  const window = `{f0: make_timestamp(${start}), f1: make_timestamp(${start} + ${duration})}`;
  return `list_transform(range(${lastStart}, ${micros} - ${duration}, -${slide}), lambda ${start}: {f0: ${window}})`;
}
