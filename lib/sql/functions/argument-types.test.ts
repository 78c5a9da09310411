import fc from "fast-check";
import { expect, test } from "vitest";
import { toSparkError } from "@/lib/common/errors";
import { testEngine } from "@/lib/testing/engine";
import { isConstant } from "../analyzer/typed";
import { emitterFor } from "../compiler/expressions";
import { parseQuery } from "../parser/parse";
import { analyze, withSql } from "../query";
import { sqlLiteral } from "../runtime/literal";
import { duckType } from "../runtime/physical";
import { allFunctions } from "./registry";
import { parseSignature } from "./signature";

const CALLS_PER_FUNCTION = 3;

/** An everyday value and an extreme one for each column. */
const COLUMNS = {
  tiny: ["3Y", "-128Y"],
  int: ["2", "-2147483648"],
  long: ["5L", "-9223372036854775808L"],
  float: ["1.5F", "float('NaN')"],
  double: ["0.5D", "double('-inf')"],
  money: ["12.34", "-99.99"],
  wide: ["CAST(1 AS DECIMAL(38,18))", "-99999999999999999999.999999999999999999"],
  text: ["'2'", "''"],
  word: ["'é (x'", "'%\\\\'"],
  flag: ["true", "false"],
  bytes: ["X'6162'", "X'ff00'"],
  date: ["DATE'2024-02-29'", "DATE'0001-01-01'"],
  time: ["TIMESTAMP'2024-01-02 03:04:05.6'", "TIMESTAMP'9999-12-31 23:59:59'"],
  span: ["INTERVAL 2 DAYS", "INTERVAL -99999 DAYS"],
  list: ["array(2, NULL)", "array()"],
  pairs: ["array(struct(1, 'a'))", "array(NULL)"],
  map: ["map('k', 1)", "map()"],
  struct: ["named_struct('a', 1)", "named_struct('a', NULL)"],
};
const NAMES = Object.keys(COLUMNS).map((name) => `${name}_`);
const ROWS = [0, 1, 2].map((row) => `(${Object.values(COLUMNS).map((values) => values[row] ?? "NULL")})`);
const ARGUMENT = fc.constantFrom(...NAMES, "NULL", "2", "0.5", "'a'");

function sampleOf(type) {
  if (type.kind === "struct") return type.fields.map((each) => sampleOf(each.type));
  if (type.kind === "array") return [sampleOf(type.element)];
  const others = { string: "1", variant: "1", binary: Uint8Array.of(49), map: [], calendarInterval: [1, 1, 0n] };
  return type.kind === "null" ? null : (others[type.kind] ?? (type.kind === "decimal" ? 1n : 1));
}

function callsOf({ name, family, signature }, seed) {
  const parameters = parseSignature(signature);
  const minLength = parameters.filter((each) => !each.isOptional && !each.isRest).length;
  const argumentLists = fc.array(ARGUMENT, { minLength, maxLength: parameters.length });
  const over = family === "window" ? " OVER (ORDER BY int_)" : "";
  const lists = fc.sample(argumentLists, { seed, numRuns: CALLS_PER_FUNCTION });
  return new Set(lists.map((args) => `\`${name}\`(${args.join(", ")})${over}`));
}

/** Runs `check` on some calls of every function, and gives what it found wrong and how many calls had an answer. */
async function faultsOf(check) {
  const { context, sql } = await testEngine();
  await sql(`CREATE TABLE samples AS SELECT * EXCEPT (span_), int(span_) AS days FROM VALUES ${ROWS} AS t(${NAMES})`);
  await sql("CREATE TEMP VIEW t AS SELECT *, CAST(days AS INTERVAL DAY) AS span_ FROM samples");
  const faults = [];
  let answered = 0;
  for (const [seed, definition] of allFunctions().entries()) {
    context.session.settings = { "spark.sql.ansi.enabled": String(seed % 2 === 0) };
    for (const call of callsOf(definition, seed)) {
      try {
        const fault = await check(context, await analyze(context, parseQuery(`SELECT ${call} FROM t`)));
        if (fault) faults.push(`${call} ${fault}`);
        answered++;
      } catch (error) {
        const { condition, text } = toSparkError(error);
        if (condition === "INTERNAL_ERROR") faults.push(`${call}: ${text}`);
      }
    }
  }
  expect(answered).toBeGreaterThan(allFunctions().length / 2);
  return faults;
}

test("with any arguments, a function gives values of exactly its type or a Spark error", async () => {
  const faults = await faultsOf(async (context, query) => {
    const wanted = `typeof(CAST(NULL AS ${duckType(query.schema.fields[0].type)}))`;
    const check = (text) => context.db.query(`SELECT typeof(c0) AS found, ${wanted} AS wanted, c0 FROM (${text})`);
    const row = (await withSql(context, query, check)).get(0);
    return row && row.found !== row.wanted && `is ${row.found}, not ${row.wanted}`;
  });
  expect(faults).toEqual([]);
}, 120_000);

test("a call is null wherever its resolution says that a null argument decides it", async () => {
  const faults = await faultsOf(async (context, { plan, columns }) => {
    const call = plan.definitions?.find(({ id }) => id === columns[0])?.value;
    if (call?.kind !== "call") return undefined;
    const sample = (child) => (child.kind === "lambda" ? "" : sqlLiteral(sampleOf(child.type), child.type));
    let names = 0;
    const emit = emitterFor(call, { freshName: () => `v${names++}` }, () => "");
    return call.resolution.stopsAtNull
      ?.filter((index) => !isConstant(call.children[index]))
      .filter((index) => {
        const args = call.children.map((child, i) => (i === index ? sqlLiteral(null, child.type) : sample(child)));
        return !context.db.query(`SELECT (${call.resolution.sql(args, emit)}) IS NULL AS isNull`).get(0).isNull;
      })
      .map((index) => `with a null at ${index}`)
      .join();
  });
  expect(faults).toEqual([]);
}, 120_000);
