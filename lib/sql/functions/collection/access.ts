/** Sizes, elements and the parts of maps. */
import { tightestType, widerTypeWithoutStrings } from "../../types/coercion";
import {
  arrayOf,
  BOOLEAN,
  field,
  INT,
  structOf,
  type DataType,
  type MapType,
  type StructType,
} from "../../types/data-type";
import { family, type Call, type Form, type Rule } from "../declare/define";
import { mismatch, quotedType, raise, unexpectedInput, zeroIndex } from "../declare/errors";
import { ANY, ARRAY, MAP, ONLY_ARRAY, ONLY_MAP } from "../declare/expected";
import { anyNull, asInt, asLong, choose, mapEntries, structSql, unlessNull } from "../declare/sql";
import { elementFromZero, elementIsNullable, mapValue, outOfBounds } from "../extract";
import { arrayType, mapType, refuseNullType } from "./types";

const define = family("collection");

const sizeOf = (value: string, type: DataType): string =>
  asInt(`${type.kind === "map" ? "cardinality" : "len"}(${value})`);

/** The casts for looking the second argument up in the first. */
function lookupInputs(call: Call, meet = widerTypeWithoutStrings): [MapType, DataType] {
  const map = mapType(call.types[0]);
  const key = meet(map.key, call.types[1], call.ansi);
  if (key) return [{ ...map, key }, key];
  const text = `Input to \`${call.name}\` should have been "MAP" followed by a value with same key type, but it's [${call.types.map(quotedType).join(", ")}].`;
  throw mismatch(call, "MAP_FUNCTION_DIFF_TYPES", text);
}

function elementAt(call: Call): Form {
  const [type, indexType] = call.types;
  if (type.kind === "map") {
    const inputs = lookupInputs(call, tightestType);
    return { inputs, returns: type.value, nullable: true, sql: ([map, key]) => mapValue(map, key) };
  }
  if (!["byte", "short", "int"].includes(indexType.kind)) throw unexpectedInput(call, 1, '"INT"');
  const { element } = arrayType(type);
  return {
    inputs: [type, INT],
    returns: element,
    nullable: call.mode === "try" || elementIsNullable(call.args[0], call.args[1], call.ansi, 1),
    sql: ([list, index]) => {
      const failure = raise("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", outOfBounds(list, index, "Use `try_element_at`"));
      return choose(
        [
          [anyNull(list, index), "NULL"],
          [`${index} = 0`, zeroIndex()],
          [`abs(${asLong(index)}) > len(${list})`, call.mode === "ansi" ? failure : "NULL"],
        ],
        `list_extract(${list}, ${index})`,
      );
    },
  };
}

const ELEMENT_AT: Rule = {
  takesAnyValue: ({ types }) => types[0].kind === "map",
  takes: [[ONLY_ARRAY, ONLY_MAP], ANY],
  form: elementAt,
};

export const entryType = ({ key, value, valueContainsNull }: MapType): StructType =>
  structOf([field("key", key, false), field("value", value, valueContainsNull)]);

export const ACCESS_FUNCTIONS = [
  define("size(col)", "How many elements an array or a map has. With ANSI off, null has -1.", {
    takesAnyValue: true,
    aliases: ["cardinality"],
    takes: [[ARRAY, MAP]],
    returns: INT,
    nullable: ({ ansi, args }) => ansi && args[0].nullable,
    sql: ([value], { types, ansi }) => (ansi ? sizeOf(value, types[0]) : `coalesce(${sizeOf(value, types[0])}, -1)`),
  }),
  define("array_size(col)", "How many elements an array has.", {
    takesAnyValue: true,
    takes: [ARRAY],
    returns: INT,
    sql: ([list], { types }) => sizeOf(list, types[0]),
  }),
  define("element_at(col, 'extraction)", "An array's element, from 1 or from the end, or a map's value.", ELEMENT_AT),
  define("try_element_at(col, extraction)", "As `element_at`, but null past the ends of an array.", {
    ...ELEMENT_AT,
    isTry: true,
  }),
  define("get(col, index)", "An array's element, from 0, or null past its ends.", {
    takesAnyValue: true,
    takes: [ONLY_ARRAY, INT],
    returns: ({ types }) => arrayType(types[0]).element,
    nullable: true,
    sql: ([list, index]) => elementFromZero(list, asLong(index), false),
  }),
  define("map_keys(col)", "A map's keys.", {
    takesAnyValue: true,
    takes: [MAP],
    returns: ({ types }) => arrayOf(mapType(types[0]).key),
    sql: ([map]) => `map_keys(${map})`,
  }),
  define("map_values(col)", "A map's values.", {
    takesAnyValue: true,
    takes: [MAP],
    returns: ({ types }) => arrayOf(mapType(types[0]).value),
    sql: ([map]) => `map_values(${map})`,
  }),
  define("map_entries(col)", "A map's entries, as structs of `key` and `value`.", {
    takes: [MAP],
    returns: ({ types }) => arrayOf(entryType(mapType(types[0])), false),
    sql: ([map], { emit }) => mapEntries(emit, map, (key, value) => structSql([key, value])),
  }),
  define("map_contains_key(col, 'value)", "Whether a map has a key.", {
    takesAnyValue: true,
    takes: [MAP, ANY],
    mismatch: "MAP_FUNCTION_DIFF_TYPES",
    form: (call) => {
      refuseNullType(call);
      return {
        inputs: lookupInputs(call),
        returns: BOOLEAN,
        nullable: true,
        sql: ([map, key]) => unlessNull([key], `map_contains(${map}, ${key})`),
      };
    },
  }),
];
