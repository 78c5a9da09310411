/** Making arrays, structs and maps, and joining them. */
import { sqlLiteral } from "../../runtime/literal";
import { widerTypeOf } from "../../types/coercion";
import {
  arrayOf,
  BINARY,
  field,
  INT,
  isFloating,
  isNested,
  mapOf,
  STRING,
  structOf,
  type DataType,
  type Field,
} from "../../types/data-type";
import { castIsNullable } from "../cast/can-cast";
import { commonType } from "../declare/arguments";
import { family, type Call, type Form } from "../declare/define";
import { differentTypes, mismatch, raise, unexpectedInput, wrongArgumentCount } from "../declare/errors";
import { ANY, ARRAY, exactly, ONLY_MAP } from "../declare/expected";
import { withinSizeLimit } from "../declare/sizes";
import { entrySql, fieldOf, mapList, structSql, typed, unlessNull, when } from "../declare/sql";
import { arrayType, requireKeyType } from "./types";

const define = family("collection");

/** The type in which the arguments at `indexes` meet, and whether any may then be null. */
function meeting(call: Call, indexes: number[], subclass?: string): Omit<Field, "name"> {
  const types = indexes.map((i) => call.types[i]);
  const type = widerTypeOf(types, call.ansi);
  if (!type) throw differentTypes(call, types, subclass);
  return { type, nullable: indexes.some((i) => call.args[i].nullable || castIsNullable(call.types[i], type, "ansi")) };
}

function requirePairs({ name, args }: Call): [even: number[], odd: number[]] {
  if (args.length % 2 !== 0) throw wrongArgumentCount(name, "2n (n > 0)", args.length);
  const even = Array.from({ length: args.length / 2 }, (_, i) => 2 * i);
  return [even, even.map((i) => i + 1)];
}

/** Adding zero turns -0.0 into 0.0. */
const asKey = (sql: string, type: DataType): string => (isFloating(type) ? `(${sql} + 0)` : sql);

function structForm(call: Call, indexes: number[], names: string[]): Form {
  const returns = structOf(indexes.map((at, i) => field(names[i], call.types[at], call.args[at].nullable)));
  return {
    returns,
    nullable: false,
    sql: (args) => (indexes.length === 0 ? sqlLiteral([], returns) : structSql(indexes.map((i) => args[i]))),
  };
}

function concatenation(call: Call): Form {
  const { types } = call;
  if (types.some(isNested)) {
    if (types.some(({ kind }) => kind === "null")) throw differentTypes(call, types);
    const type = commonType(call);
    if (type.kind !== "array") throw unexpectedInput(call, 0, '("STRING" or "BINARY" or "ARRAY")');
    return {
      inputs: types.map(() => type),
      returns: type,
      stopsAtNull: [],
      sql: (lists) => unlessNull(lists, `flatten([${lists.join(", ")}])`),
    };
  }
  const type = types.length > 0 && types.every(({ kind }) => kind === "binary") ? BINARY : STRING;
  return {
    inputs: types.map(() => type),
    returns: type,
    stopsAtNull: [],
    sql: (parts) => typed(parts.join(" || ") || "''", type),
  };
}

export const COLLECTION_CONSTRUCTORS = [
  define("array(...cols)", "An array of the arguments.", {
    takesAnyValue: true,
    form: (call) => {
      const { type, nullable } = meeting(call, [...call.args.keys()]);
      const returns = arrayOf(type, nullable);
      return {
        inputs: call.types.map(() => type),
        returns,
        nullable: false,
        sql: (args) => typed(`[${args.join(", ")}]`, returns),
      };
    },
  }),
  define("struct(...cols)", "A struct of the arguments, named after them.", {
    takesAnyValue: true,
    form: (call) =>
      structForm(
        call,
        [...call.args.keys()],
        call.args.map((arg, i) => arg.name ?? `col${i + 1}`),
      ),
  }),
  define("named_struct(...cols)", "A struct from alternating names and values.", {
    takesAnyValue: true,
    form: (call) => {
      const [nameIndexes, valueIndexes] = requirePairs(call);
      const names = nameIndexes.map((i) => {
        const name = call.types[i].kind === "string" ? call.args[i].constant() : undefined;
        if (typeof name === "string") return name;
        const text = `Only foldable \`STRING\` expressions are allowed to appear at odd position, but they are "${call.args[i].label}".`;
        throw mismatch(call, "CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", text);
      });
      return structForm(call, valueIndexes, names);
    },
  }),
  define("map(...cols)", "A map from alternating keys and values; `create_map` in Python.", {
    sqlOnly: true,
    form: (call) => {
      const [keys, values] = requirePairs(call);
      const key = requireKeyType(call, meeting(call, keys, "CREATE_MAP_KEY_DIFF_TYPES").type);
      const value = meeting(call, values, "CREATE_MAP_VALUE_DIFF_TYPES");
      const returns = mapOf(key, value.type, value.nullable);
      return {
        inputs: call.types.map((_, i) => (i % 2 === 0 ? key : value.type)),
        returns,
        nullable: false,
        sql: (args) =>
          typed(
            `map([${keys.map((i) => asKey(args[i], key)).join(", ")}], [${values.map((i) => args[i]).join(", ")}])`,
            returns,
          ),
      };
    },
  }),
  define("map_from_arrays(col1, col2)", "A map from an array of keys and an array of values.", {
    takes: [ARRAY],
    returns: (call) => {
      const [keys, values] = call.types.map(arrayType);
      return mapOf(requireKeyType(call, keys.element), values.element, values.containsNull);
    },
    sql: ([keys, values]) => {
      const failure = raise(
        "_LEGACY_ERROR_TEMP_2128",
        "The key array and value array of MapData must have the same length.",
      );
      return when(`len(${keys}) <> len(${values})`, failure, `map(${keys}, ${values})`);
    },
  }),
  define("map_from_entries(col)", "A map from an array of key and value structs.", {
    takes: [ARRAY],
    form: (call) => {
      const { element, containsNull } = arrayType(call.types[0]);
      if (element.kind !== "struct" || element.fields.length !== 2)
        throw unexpectedInput(call, 0, '"ARRAY" of pair "STRUCT"');
      const [key, value] = element.fields;
      return {
        returns: mapOf(requireKeyType(call, key.type), value.type, value.nullable),
        nullable: call.args[0].nullable || containsNull,
        sql: ([pairs], { emit }) => {
          const entries = mapList(emit, pairs, (pair) => entrySql(asKey(fieldOf(pair, 0), key.type), fieldOf(pair, 1)));
          return when(`list_count(${pairs}) = len(${pairs})`, `map_from_entries(${entries})`);
        },
      };
    },
  }),
  define("map_concat(...cols)", "The entries of all the maps.", {
    takes: [ONLY_MAP],
    mismatch: "MAP_CONCAT_DIFF_TYPES",
    form: (call) => {
      const type = call.types.length > 0 ? commonType(call) : mapOf(STRING, STRING);
      return {
        inputs: call.types.map(() => type),
        returns: type,
        sql: (maps) => {
          if (maps.length === 0) return sqlLiteral([], type);
          return unlessNull(
            maps,
            `map_from_entries(flatten([${maps.map((map) => `map_entries(${map})`).join(", ")}]))`,
          );
        },
      };
    },
  }),
  family("string")("concat(...cols)", "Joins strings or arrays; null if any is null.", {
    takesAnyValue: true,
    form: concatenation,
  }),
  define("array_repeat(col, count)", "An array that holds a value several times.", {
    takes: [ANY, exactly(INT)],
    returns: ({ args }) => arrayOf(args[0].type, args[0].nullable),
    nullable: ({ args }) => args[1].nullable,
    sql: ([value, count], { emit }) =>
      withinSizeLimit(
        count,
        mapList(emit, `range(${count})`, () => value),
      ),
  }),
  define("arrays_zip(col, ...cols)", "An array of structs, each with the elements at one position.", {
    takes: [ARRAY],
    returns: ({ args }) =>
      arrayOf(structOf(args.map((arg, i) => field(arg.name ?? String(i), arrayType(arg.type).element))), false),
    sql: (lists, { emit }) =>
      unlessNull(
        lists,
        mapList(emit, positionsOf(lists), (at) => structSql(lists.map((list) => `list_extract(${list}, ${at})`))),
      ),
  }),
];

/** From 1 to the length of the longest list. */
export const positionsOf = (lists: string[]): string =>
  `generate_series(1, greatest(${lists.map((list) => `len(${list})`).join(", ")}))`;
