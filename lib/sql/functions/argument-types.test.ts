import fc from "fast-check";
import { expect, test } from "vitest";
import { toSparkError } from "@/lib/common/errors";
import { testEngine } from "@/lib/testing/engine";
import { parseQuery } from "../parser/parse";
import { analyze, withSql } from "../query";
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

function callsOf({ name, family, signature }, seed) {
  const parameters = parseSignature(signature);
  const minLength = parameters.filter((each) => !each.isOptional && !each.isRest).length;
  const argumentLists = fc.array(ARGUMENT, { minLength, maxLength: parameters.length });
  const over = family === "window" ? " OVER (ORDER BY int_)" : "";
  const lists = fc.sample(argumentLists, { seed, numRuns: CALLS_PER_FUNCTION });
  return new Set(lists.map((args) => `\`${name}\`(${args.join(", ")})${over}`));
}

test("with any arguments, a function gives values of exactly its type or a Spark error", async () => {
  const { context, sql } = await testEngine();
  await sql(`CREATE TABLE samples AS SELECT * EXCEPT (span_), int(span_) AS days FROM VALUES ${ROWS} AS t(${NAMES})`);
  await sql("CREATE TEMP VIEW t AS SELECT *, CAST(days AS INTERVAL DAY) AS span_ FROM samples");
  const faults = [];
  let answered = 0;
  for (const [seed, definition] of allFunctions().entries()) {
    context.session.settings = { "spark.sql.ansi.enabled": String(seed % 2 === 0) };
    for (const call of callsOf(definition, seed)) {
      try {
        const query = await analyze(context, parseQuery(`SELECT ${call} FROM t`));
        const wanted = `typeof(CAST(NULL AS ${duckType(query.schema.fields[0].type)}))`;
        const check = (text) => context.db.query(`SELECT typeof(c0) AS found, ${wanted} AS wanted, c0 FROM (${text})`);
        const row = (await withSql(context, query, check)).get(0);
        if (row && row.found !== row.wanted) faults.push(`${call} is ${row.found}, not ${row.wanted}`);
        answered++;
      } catch (error) {
        const { condition, text } = toSparkError(error);
        if (condition === "INTERNAL_ERROR") faults.push(`${call}: ${text}`);
      }
    }
  }
  expect(faults).toEqual([]);
  expect(answered).toBeGreaterThan(allFunctions().length / 2);
}, 120_000);
