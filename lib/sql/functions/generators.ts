/** Functions that turn one row into several. Each gives a list of structs, one for each new row. */
import { notSupported } from "@/lib/common/errors";
import { sqlLiteral } from "../runtime/literal";
import { arrayOf, field, INT, NULL, sameType, structOf, type Field } from "../types/data-type";
import { entryType } from "./collection/access";
import { arrayType } from "./collection/types";
import { constantNumber } from "./declare/arguments";
import { family, type Call, type Form, type Rule } from "./declare/define";
import { argumentOutOfRange, mismatch, quotedType, unexpectedInput } from "./declare/errors";
import { ANY, exactly, ONLY_ARRAY, ONLY_MAP } from "./declare/expected";
import { share } from "./declare/share";
import { asInt, fieldOf, keyOf, mapList, structSql, typed, valueOf, when } from "./declare/sql";

const define = family("generator");

const MAX_STACKED_ROWS = 10_000;

interface Rows {
  fields: Field[];
  sql: Form["sql"];
}

function exploded({ types: [type] }: Call, withPosition: boolean): Rows {
  const { element, containsNull } = arrayType(type);
  const fields = type.kind === "map" ? entryType(type).fields : [field("col", element, containsNull)];
  return {
    fields: withPosition ? [field("pos", INT, false), ...fields] : fields,
    sql: ([value], { emit }) =>
      mapList(emit, type.kind === "map" ? `map_entries(${value})` : value, (each, at) => {
        const columns = type.kind === "map" ? [keyOf(each), valueOf(each)] : [each];
        return structSql(withPosition ? [asInt(`${at} - 1`), ...columns] : columns);
      }),
  };
}

function inlined(call: Call): Rows {
  const { element, containsNull } = arrayType(call.types[0]);
  if (element.kind !== "struct") throw unexpectedInput(call, 0, '"ARRAY<STRUCT>"');
  return {
    fields: element.fields.map((each) => ({ ...each, nullable: each.nullable || containsNull })),
    sql: ([list], { emit }) => mapList(emit, list, (each) => structSql(element.fields.map((_, i) => fieldOf(each, i)))),
  };
}

function stacked(call: Call): Form {
  const rowCount = constantNumber(call, 0) ?? 0;
  if (rowCount < 1) throw argumentOutOfRange(call, "`n`", rowCount);
  if (rowCount > MAX_STACKED_ROWS) throw notSupported(`stack of more than ${MAX_STACKED_ROWS} rows`);
  const values = call.types.slice(1);
  const width = Math.ceil(values.length / rowCount);
  const columns = Array.from({ length: width }, (_, column) => {
    const [type = NULL, ...rest] = values.filter(({ kind }, i) => i % width === column && kind !== "null");
    const other = rest.find((each) => !sameType(each, type));
    if (!other) return type;
    throw mismatch(
      call,
      "STACK_COLUMN_DIFF_TYPES",
      `The data type of the column (${column}) do not have the same type: ${quotedType(type)} <> ${quotedType(other)}.`,
    );
  });
  return {
    inputs: [INT, ...values.map((_, i) => columns[i % width])],
    returns: structOf(columns.map((type, i) => field(`col${i}`, type))),
    nullable: false,
    sql: ([, ...cells]) => {
      const row = (index: number): string =>
        structSql(columns.map((type, i) => cells[index * width + i] ?? typed("NULL", type)));
      return `[${Array.from({ length: rowCount }, (_, index) => row(index)).join(", ")}]`;
    },
  };
}

const generating = (rowsOf: (call: Call) => Rows): Rule => ({
  takes: [[ONLY_ARRAY, ONLY_MAP]],
  form: (call) => {
    const { fields, sql } = rowsOf(call);
    return { returns: structOf(fields), nullable: false, sql };
  },
});

/** An empty or null input gives one row of nulls. */
const outer = (rowsOf: (call: Call) => Rows): Rule =>
  generating((call) => {
    const rows = rowsOf(call);
    const fields = rows.fields.map((each) => ({ ...each, nullable: true }));
    const blank = sqlLiteral([fields.map(() => null)], arrayOf(structOf(fields)));
    return {
      fields,
      sql: (args, writer) =>
        share(writer.emit, [rows.sql(args, writer)], (list) => when(`len(${list}) > 0`, list, blank)),
    };
  });

const elements = (call: Call): Rows => exploded(call, false);
const positioned = (call: Call): Rows => exploded(call, true);

export const GENERATOR_FUNCTIONS = [
  define("explode(col)", "A row for each element of an array or entry of a map.", generating(elements)),
  define("explode_outer(col)", "As `explode`, with a row of nulls when there is nothing.", outer(elements)),
  define("posexplode(col)", "As `explode`, with each position from 0.", generating(positioned)),
  define("posexplode_outer(col)", "As `posexplode`, with a row of nulls when there is nothing.", outer(positioned)),
  define("inline(col)", "A row for each struct of an array, with its fields as columns.", generating(inlined)),
  define("inline_outer(col)", "As `inline`, with a row of nulls when there is nothing.", outer(inlined)),
  define("stack(n, col, ...cols)", "Deals the values out into `n` rows.", {
    takes: [exactly(INT), ANY],
    form: stacked,
  }),
];
