/** Functions that take a lambda. */
import { widerTypeWithoutStrings } from "../../types/coercion";
import { arrayOf, BOOLEAN, INT, LONG, mapOf, sameType, type DataType, type Field } from "../../types/data-type";
import { requireOrderable } from "../declare/arguments";
import { family, firstType, type Call, type Rule, type Writer } from "../declare/define";
import { mismatch, quotedType, runtimeError, unexpectedInput } from "../declare/errors";
import { ANY, exactly, ONLY_ARRAY, ONLY_MAP } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import {
  asInt,
  asText,
  choose,
  entrySql,
  filterList,
  foldList,
  keyOf,
  mapEntries,
  mapList,
  typed,
  unlessNull,
  valueOf,
  when,
} from "../declare/sql";
import type { Argument } from "../definition";
import { mapValue } from "../extract";
import { hasNull, sorted } from "./arrays";
import { positionsOf } from "./constructors";
import { arrayType, mapType, requireKeyType } from "./types";

const define = family("higher-order");

type Parameter = Omit<Field, "name">;
type Parameters = NonNullable<Rule["lambdaParameters"]>;

const optional = (type: DataType): Parameter => ({ type, nullable: true });
const required = (type: DataType): Parameter => ({ type, nullable: false });

function elementOf({ type }: Argument): Parameter {
  const { element, containsNull } = arrayType(type);
  return { type: element, nullable: containsNull };
}

const elementAndIndex: Parameters = (_, [list], count) =>
  count === 2 ? [elementOf(list), required(INT)] : [elementOf(list)];

const keyAndValue: Parameters = (_, [{ type }]) => {
  const { key, value, valueContainsNull } = mapType(type);
  return [required(key), { type: value, nullable: valueContainsNull }];
};

const firstIsNullable = ({ args }: Call): boolean => args[0].nullable;
const eitherIsNullable = ({ args }: Call): boolean => args[0].nullable || args[1].nullable;
const PREDICATE = exactly(BOOLEAN);

const indexed =
  ({ emit }: Writer) =>
  (element: string, position: string): string =>
    emit.lambda(1, [element, asInt(`${position} - 1`)]);

/** Gives `decisive` if the lambda does for any element, else null if it gives null for any. */
const quantifier = (decisive: boolean): Rule => ({
  takes: [ONLY_ARRAY, PREDICATE],
  lambdaParameters: (_, [list]) => [elementOf(list)],
  returns: BOOLEAN,
  stopsAtNull: [0],
  sql: ([list], { emit }) => {
    const test = (element: string): string => emit.lambda(1, [element]);
    const all = mapList(emit, list, test);
    if (/\berror\(|\blab_script/.test(all)) {
      // Spark stops at the deciding element, and a later one might fail.
      const step = (answer: string, element: string): string =>
        when(`${answer} = ${decisive}`, answer, `(${answer} ${decisive ? "OR" : "AND"} ${test(element)})`);
      return unlessNull([list], foldList(emit, list, String(!decisive), step));
    }
    return share(emit, [all], (answers) =>
      choose([
        [`list_contains(${answers}, ${decisive})`, String(decisive)],
        [`NOT ${hasNull(answers)}`, String(!decisive)],
      ]),
    );
  },
});

const overEntries = (
  rule: Pick<Rule, "takes"> & { returns(call: Call): DataType },
  entry: (key: string, value: string, result: string) => string,
): Rule => ({
  ...rule,
  lambdaParameters: keyAndValue,
  nullable: firstIsNullable,
  sql: ([map], { emit }) =>
    `map_from_entries(${mapEntries(emit, map, (key, value) => entry(key, value, emit.lambda(1, [key, value])))})`,
});

/** The positions from 1 in sorted order, given the sign of the comparison of every pair. */
const sortedPositions = inJavaScript(["string", "int"], "strings", (signs, count) => {
  const compare = (a: number, b: number): number => {
    const sign = signs[a * count + b];
    if (sign === "?")
      throw runtimeError("COMPARATOR_RETURNS_NULL", "The comparator has returned a NULL for two elements.");
    return Number(sign) - 1;
  };
  return Array.from({ length: count }, (_, i) => i)
    .sort(compare)
    .map((i) => String(i + 1));
});

function sortedByComparator(list: string, { emit }: Writer): string {
  const sign = (a: string, b: string): string => `coalesce(${asText(`sign(${emit.lambda(1, [a, b])}) + 1`)}, '?')`;
  const signs = `flatten(${mapList(emit, list, (a) => mapList(emit, list, (b) => sign(a, b)))})`;
  const positions = sortedPositions(`coalesce(list_aggregate(${signs}, 'string_agg', ''), '')`, `len(${list})`);
  return `list_select(${list}, ${typed(positions, arrayOf(LONG))})`;
}

const LAMBDA_VARIABLE = "namedlambdavariable()";
const IDENTITY_LABEL = `lambdafunction(${LAMBDA_VARIABLE}, ${LAMBDA_VARIABLE})`;
const COMPARATOR_LABEL =
  "lambdafunction((IF(((x IS NULL) AND (x IS NULL)), 0, (IF((x IS NULL), 1, (IF((x IS NULL), -1, (IF((x < x), -1, (IF((x > x), 1, 0)))))))))), x, x)".replaceAll(
    "x",
    LAMBDA_VARIABLE,
  );

const commonKey = (maps: Pick<Argument, "type">[]): DataType | undefined =>
  widerTypeWithoutStrings(mapType(maps[0].type).key, mapType(maps[1].type).key, true);

export const HIGHER_ORDER_FUNCTIONS = [
  define("transform(col, =>f)", "Applies a function to each element, and to its index if the function takes one.", {
    takes: [ONLY_ARRAY, ANY],
    lambdaParameters: elementAndIndex,
    returns: ({ args }) => arrayOf(args[1].type, args[1].nullable),
    nullable: firstIsNullable,
    sql: ([list], writer) => mapList(writer.emit, list, indexed(writer)),
  }),
  define("filter(col, =>f)", "The elements that meet a condition.", {
    takes: [ONLY_ARRAY, PREDICATE],
    lambdaParameters: elementAndIndex,
    returns: firstType,
    nullable: firstIsNullable,
    sql: ([list], writer) => filterList(writer.emit, list, indexed(writer)),
  }),
  define("exists(col, =>f)", "Whether any element meets a condition.", quantifier(true)),
  define("forall(col, =>f)", "Whether every element meets a condition.", quantifier(false)),
  define("aggregate(col, initialValue, =>merge, =>finish?)", "Folds the elements into one value.", {
    aliases: ["reduce"],
    takes: [ONLY_ARRAY, ANY],
    lambdaParameters: (index, [list, initial]) =>
      index === 2 ? [optional(initial.type), elementOf(list)] : [optional(initial.type)],
    label: ([list, initial, merge, finish = IDENTITY_LABEL], { name }) =>
      `${name}(${list}, ${initial}, ${merge}, ${finish})`,
    form: (call) => {
      const [, total, merged, finished] = call.types;
      if (!sameType(total, merged)) throw unexpectedInput(call, 2, quotedType(total));
      return {
        returns: finished ?? total,
        nullable: call.args[0].nullable || (call.args[3]?.nullable ?? true),
        sql: ([list, initial], { emit }) => {
          const folded = foldList(emit, list, initial, (sum, element) => emit.lambda(2, [sum, element]));
          return unlessNull(
            [list],
            finished ? `${mapList(emit, `[${folded}]`, (sum) => emit.lambda(3, [sum]))}[1]` : folded,
          );
        },
      };
    },
  }),
  define("zip_with(left, right, =>f)", "Combines the elements at each position of two arrays.", {
    takes: [ONLY_ARRAY, ONLY_ARRAY, ANY],
    lambdaParameters: (_, lists) => lists.map((list) => optional(elementOf(list).type)),
    returns: ({ args }) => arrayOf(args[2].type, args[2].nullable),
    nullable: eitherIsNullable,
    sql: ([left, right], { emit }) => {
      const pairs = mapList(emit, positionsOf([left, right]), (at) =>
        entrySql(`list_extract(${left}, ${at})`, `list_extract(${right}, ${at})`),
      );
      return unlessNull(
        [left, right],
        mapList(emit, pairs, (pair) => emit.lambda(2, [keyOf(pair), valueOf(pair)])),
      );
    },
  }),
  define("array_sort(col, =>comparator?)", "The array in order, with nulls last, or by a comparator.", {
    takes: [ONLY_ARRAY, ANY],
    lambdaParameters: (_, [list]) => [elementOf(list), elementOf(list)],
    label: ([list, comparator = COMPARATOR_LABEL]) => `array_sort(${list}, ${comparator})`,
    form: (call) => {
      const form = { returns: firstType, nullable: firstIsNullable };
      if (call.args.length > 1 && call.types[1].kind !== "int") {
        throw unexpectedInput(call, 1, '"INT"', "UNEXPECTED_RETURN_TYPE");
      }
      if (call.args.length > 1) return { ...form, sql: ([list], writer) => sortedByComparator(list, writer) };
      const element = requireOrderable(call, arrayType(call.types[0]).element);
      return { ...form, sql: ([list], { emit }) => sorted(emit, list, element, "ASC", "LAST") };
    },
  }),
  define(
    "transform_keys(col, =>f)",
    "A map with new keys, each made from an entry.",
    overEntries(
      {
        takes: [ONLY_MAP, ANY],
        returns: (call) => ({ ...mapType(call.types[0]), key: requireKeyType(call, call.types[1]) }),
      },
      (_, value, key) => entrySql(key, value),
    ),
  ),
  define(
    "transform_values(col, =>f)",
    "A map with new values, each made from an entry.",
    overEntries(
      {
        takes: [ONLY_MAP, ANY],
        returns: ({ args }) => mapOf(mapType(args[0].type).key, args[1].type, args[1].nullable),
      },
      (key, _, value) => entrySql(key, value),
    ),
  ),
  define("map_filter(col, =>f)", "The entries that meet a condition.", {
    takes: [ONLY_MAP, PREDICATE],
    lambdaParameters: keyAndValue,
    returns: firstType,
    nullable: firstIsNullable,
    sql: ([map], { emit }) =>
      `map_from_entries(${filterList(emit, `map_entries(${map})`, (entry) => emit.lambda(1, [keyOf(entry), valueOf(entry)]))})`,
  }),
  define("map_zip_with(col1, col2, =>f)", "Combines the values at each key of two maps.", {
    takes: [ONLY_MAP, ONLY_MAP, ANY],
    lambdaParameters: (_, maps) => [
      required(commonKey(maps) ?? mapType(maps[0].type).key),
      ...maps.map(({ type }) => optional(mapType(type).value)),
    ],
    form: (call) => {
      const key = commonKey(call.args);
      if (!key)
        throw mismatch(
          call,
          "MAP_ZIP_WITH_DIFF_TYPES",
          "Input to the `map_zip_with` should have been two maps with compatible key types.",
        );
      return {
        inputs: call.types.slice(0, 2).map((type) => ({ ...mapType(type), key })),
        returns: mapOf(key, call.types[2], call.args[2].nullable),
        nullable: eitherIsNullable,
        sql: ([a, b], { emit }) => {
          const keys = `list_concat(map_keys(${a}), ${filterList(emit, `map_keys(${b})`, (each) => `NOT map_contains(${a}, ${each})`)})`;
          const entries = mapList(emit, keys, (each) =>
            entrySql(each, emit.lambda(2, [each, mapValue(a, each), mapValue(b, each)])),
          );
          return unlessNull([a, b], `map_from_entries(${entries})`);
        },
      };
    },
  }),
];
