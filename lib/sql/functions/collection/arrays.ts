/** Searching and changing arrays. */
import { widerTypeWithoutStrings } from "../../types/coercion";
import { arrayOf, BOOLEAN, INT, isFloating, isNested, LONG, STRING, type DataType } from "../../types/data-type";
import { constantAt, requireOrderable } from "../declare/arguments";
import { family, firstType, type Call, type Form, type Rule } from "../declare/define";
import { message, raise, shown, unexpectedInput, zeroIndex } from "../declare/errors";
import { ANY, ARRAY, exactly, implicitType, NUMBER_AS_INT, ONLY_ARRAY, ONLY_STRING } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share, type Namer } from "../declare/share";
import { withinSizeLimit } from "../declare/sizes";
import {
  anyNull,
  asLong,
  asText,
  choose,
  filterList,
  joinList,
  mapList,
  typed,
  unlessNull,
  when,
} from "../declare/sql";
import { orderKey } from "../operators/comparison";
import { isAscii } from "../string/basic";
import { arrayType, elementTypeWith, refuseNullType, searchInputs } from "./types";

const define = family("collection");

export const hasNull = (list: string): string => `list_count(${list}) < len(${list})`;
const withoutNulls = (emit: Namer, list: string): string =>
  filterList(emit, list, (element) => `${element} IS NOT NULL`);
const includes = (list: string, value: string): string => `list_position(${list}, ${value}) IS NOT NULL`;

/** What the set functions compare. They tell -0.0 from 0.0, which in DuckDB only the text does. */
const identity = (value: string, element: DataType): string => (isFloating(element) ? asText(value) : value);
const identities = (list: string, element: DataType): string =>
  isFloating(element) ? typed(list, arrayOf(STRING)) : list;

/** Keeps the first of equal elements. */
const distinct = (emit: Namer, list: string, element: DataType): string =>
  share(emit, [list], (held) =>
    share(emit, [identities(held, element)], (all) =>
      filterList(emit, held, (each, at) => `list_position(${all}, ${identity(each, element)}) = ${at}`),
    ),
  );

/** Uses `list` more than once. */
export function sorted(
  emit: Namer,
  list: string,
  element: DataType,
  direction: "ASC" | "DESC",
  nulls: "FIRST" | "LAST",
): string {
  const order = `'${direction}', 'NULLS ${nulls}'`;
  if (!isNested(element)) return `list_sort(${list}, ${order})`;
  return `list_select(${list}, list_grade_up(${mapList(emit, list, (each) => orderKey(each, element, emit))}, ${order}))`;
}

const orderedElement = (call: Call): DataType => requireOrderable(call, arrayType(call.types[0]).element);

const extreme = (direction: "ASC" | "DESC"): Rule => ({
  takes: [ARRAY],
  returns: orderedElement,
  nullable: true,
  sql: ([list], { emit, type }) => `list_extract(${sorted(emit, list, type, direction, "LAST")}, 1)`,
});

function ofTwoArrays(call: Call, containsNull: (a: boolean, b: boolean) => boolean): Pick<Form, "inputs" | "returns"> {
  const [left, right] = call.types.map(arrayType);
  const element = requireOrderable(call, elementTypeWith(call, right.element));
  return {
    inputs: [
      { ...left, element },
      { ...right, element },
    ],
    returns: arrayOf(element, containsNull(left.containsNull, right.containsNull)),
  };
}

const setOperation = (
  containsNull: (a: boolean, b: boolean) => boolean,
  combine: (emit: Namer, a: string, b: string, isInB: (value: string) => string) => string,
): Rule => ({
  takes: [ONLY_ARRAY],
  mismatch: "BINARY_ARRAY_DIFF_TYPES",
  form: (call) => ({
    ...ofTwoArrays(call, containsNull),
    sql: ([a, b], { emit, type }) => {
      const { element } = arrayType(type);
      const isInB = (value: string): string => includes(identities(b, element), identity(value, element));
      return unlessNull([a, b], distinct(emit, combine(emit, a, b, isInB), element));
    },
  }),
});

/** Adds the last argument to the array in the first. */
function adding(call: Call, sql: Form["sql"]): Form {
  const element = elementTypeWith(call, call.types[call.types.length - 1]);
  const middle = call.types.slice(1, -1).map(() => INT);
  const nullable = call.args.slice(0, -1).some((arg) => arg.nullable);
  return { inputs: [arrayOf(element), ...middle, element], returns: arrayOf(element), nullable, sql };
}

const atEnd = (join: (list: string, single: string) => string): Rule => ({
  takes: [ONLY_ARRAY, ANY],
  form: (call) => adding(call, ([list, value]) => unlessNull([list], `list_concat(${join(list, `[${value}]`)})`)),
});

/** A position past either end fills the gap with nulls. */
function inserted([list, position, value]: string[]): string {
  const after = `(len(${list}) + ${position} + 1)`;
  const splice = (count: string): string =>
    `list_concat(list_resize(${list}, ${count}), [${value}], list_slice(${list}, ${count} + 1, len(${list})))`;
  return choose(
    [
      [anyNull(list, position), "NULL"],
      [`${position} = 0`, zeroIndex()],
      [`${position} > 0`, splice(`(${position} - 1)`)],
      [`${after} >= 0`, splice(after)],
    ],
    `list_concat(list_resize([${value}], 1 - ${after}), ${list})`,
  );
}

function sliced([list, start, count]: string[]): string {
  const invalid = (name: string, rule: string, value: string): string =>
    raise(
      `INVALID_PARAMETER_VALUE.${name.toUpperCase()}`,
      message`The value of parameter(s) \`${name}\` in \`slice\` is invalid: Expects ${rule}, but got ${shown(value)}.`,
    );
  const first = when(`${start} < 0`, `len(${list}) + ${start} + 1`, asLong(start));
  return choose(
    [
      [anyNull(list, start, count), "NULL"],
      [`${start} = 0`, invalid("start", "a positive or a negative value", start)],
      [`${count} < 0`, invalid("length", "a value of at least 0", count)],
      [`${first} < 1`, `list_slice(${list}, 1, 0)`],
    ],
    `list_slice(${list}, ${first}, ${first} + ${count} - 1)`,
  );
}

const reversedText = inJavaScript(["string"], "string", (text) => [...text].reverse().join(""));

export const ARRAY_FUNCTIONS = [
  define("array_contains(col, 'value)", "Whether the array holds a value; null if it does not but holds a null.", {
    takesAnyValue: true,
    takes: [ARRAY, ANY],
    form: (call) => {
      refuseNullType(call);
      return {
        inputs: searchInputs(call, widerTypeWithoutStrings),
        returns: BOOLEAN,
        nullable: arrayType(call.types[0]).containsNull || undefined,
        stopsAtNull: [0, 1],
        sql: ([list, value]) =>
          unlessNull(
            [list, value],
            choose(
              [
                [includes(list, value), "TRUE"],
                [hasNull(list), "NULL"],
              ],
              "FALSE",
            ),
          ),
      };
    },
  }),
  define("array_position(col, 'value)", "Where a value first stands, from 1, or 0.", {
    takes: [ARRAY, ANY],
    form: (call) => {
      if (call.given[0].kind === "null") refuseNullType(call);
      return {
        inputs: searchInputs(call),
        returns: LONG,
        sql: ([list, value]) => unlessNull([list, value], asLong(`coalesce(list_position(${list}, ${value}), 0)`)),
      };
    },
  }),
  define("array_remove(col, 'element)", "The array without a value.", {
    takes: [ONLY_ARRAY, ANY],
    mismatch: "ARRAY_FUNCTION_DIFF_TYPES",
    form: (call) => {
      const inputs = searchInputs(call);
      return {
        inputs,
        returns: inputs[0],
        sql: ([list, value], { emit }) =>
          unlessNull(
            [value],
            filterList(emit, list, (each) => `${each} IS DISTINCT FROM ${value}`),
          ),
      };
    },
  }),
  define("arrays_overlap(a1, a2)", "Whether two arrays share an element.", {
    takes: [ONLY_ARRAY],
    mismatch: "BINARY_ARRAY_DIFF_TYPES",
    form: (call) => ({
      inputs: ofTwoArrays(call, () => true).inputs,
      returns: BOOLEAN,
      nullable: call.types.some((type) => arrayType(type).containsNull) || undefined,
      sql: ([a, b], { types }) => {
        const overlap = `list_has_any(${[a, b].map((list) => identities(list, arrayType(types[0]).element))})`;
        return when(
          `NOT ${overlap} AND len(${a}) * len(${b}) > 0 AND (${hasNull(a)} OR ${hasNull(b)})`,
          "NULL",
          overlap,
        );
      },
    }),
  }),
  define("array_distinct(col)", "The array without repeats, in order of first appearance.", {
    takes: [ARRAY],
    returns: (call) => ({ ...arrayType(call.types[0]), element: orderedElement(call) }),
    sql: ([list], { emit, type }) => distinct(emit, list, arrayType(type).element),
  }),
  define(
    "array_union(col1, col2)",
    "The elements of either array, without repeats.",
    setOperation(
      (a, b) => a || b,
      (_, a, b) => `list_concat(${a}, ${b})`,
    ),
  ),
  define(
    "array_intersect(col1, col2)",
    "The elements of both arrays, without repeats.",
    setOperation(
      (a, b) => a && b,
      (emit, a, _, isInB) => filterList(emit, a, isInB),
    ),
  ),
  define(
    "array_except(col1, col2)",
    "The elements of the first array only, without repeats.",
    setOperation(
      (a) => a,
      (emit, a, _, isInB) => filterList(emit, a, (each) => `NOT ${isInB(each)}`),
    ),
  ),
  define("array_compact(col)", "The array without its nulls.", {
    takes: [ARRAY],
    returns: ({ types }) => arrayOf(arrayType(types[0]).element, false),
    sql: ([list], { emit }) => withoutNulls(emit, list),
  }),
  define(
    "array_append(col, 'value)",
    "The array with a value at its end.",
    atEnd((list, single) => `${list}, ${single}`),
  ),
  define(
    "array_prepend(col, 'value)",
    "The array with a value at its start.",
    atEnd((list, single) => `${single}, ${list}`),
  ),
  define("array_insert(arr, pos, 'value)", "The array with a value at a position; -1 is the end.", {
    form: (call) => {
      if (call.types[0].kind !== "array") throw unexpectedInput(call, 0, '"ARRAY"', "ARRAY_FUNCTION_DIFF_TYPES");
      if (!implicitType(call.types[1], NUMBER_AS_INT)) throw unexpectedInput(call, 1, '"INT"');
      return adding(call, (args) => withinSizeLimit(`abs(${asLong(args[1])})`, inserted(args)));
    },
  }),
  define("slice(x, start, length)", "A run of elements, from a position that counts from 1 or from the end.", {
    takes: [ARRAY, INT],
    returns: firstType,
    sql: sliced,
  }),
  define("array_min(col)", "The smallest element.", extreme("ASC")),
  define("array_max(col)", "The largest element.", extreme("DESC")),
  define("sort_array(col, 'asc?)", "The array in order, with nulls as the smallest.", {
    takes: [ARRAY, exactly(BOOLEAN)],
    defaults: [true],
    form: (call) => {
      const [element, isAscending] = [orderedElement(call), constantAt(call, 1)];
      return {
        returns: firstType,
        sql: ([list, flag], { emit }) =>
          unlessNull(
            [flag],
            isAscending ? sorted(emit, list, element, "ASC", "FIRST") : sorted(emit, list, element, "DESC", "LAST"),
          ),
      };
    },
  }),
  define("reverse(col)", "An array or a string, backwards.", {
    takes: [[STRING, ARRAY]],
    returns: firstType,
    sql: ([value], { type }) =>
      type.kind === "array" ? `list_reverse(${value})` : when(isAscii(value), `reverse(${value})`, reversedText(value)),
  }),
  define("flatten(col)", "The elements of an array's arrays; null if one of those is null.", {
    takes: [ARRAY],
    form: (call) => {
      const { element, containsNull } = arrayType(call.types[0]);
      if (element.kind !== "array") throw unexpectedInput(call, 0, '"ARRAY" of "ARRAY"');
      return {
        returns: element,
        nullable: containsNull || undefined,
        sql: ([lists]) => when(hasNull(lists), "NULL", `flatten(${lists})`),
      };
    },
  }),
  define(
    "array_join(col, 'delimiter, 'null_replacement?)",
    "Joins the elements as text, skipping or replacing nulls.",
    {
      takes: [arrayOf(STRING), ONLY_STRING],
      returns: STRING,
      sql: (args, { emit }) => {
        const [list, separator, filler] = args;
        const pieces = filler
          ? mapList(emit, list, (each) => `coalesce(${each}, ${filler})`)
          : withoutNulls(emit, list);
        return unlessNull(
          args.slice(1),
          share(emit, [pieces], (held) => joinList(emit, held, separator)),
        );
      },
    },
  ),
];
