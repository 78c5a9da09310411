/** `array[index]` and `map[key]`. */
import { sparkError } from "@/lib/common/errors";
import type { DataType, MapType } from "../types/data-type";
import { message, quotedType, raise, shown, unexpectedInput, type Labelled, type Shown } from "./declare/errors";
import { implicitType, INTEGRAL } from "./declare/expected";
import { share } from "./declare/share";
import { asLong, choose, typed } from "./declare/sql";
import type { Argument, Resolution } from "./definition";

export function extractElement(child: Argument, key: Argument, ansi: boolean): Resolution {
  const label = `${child.label}[${key.label}]`;
  const call = { name: "", label, args: [child, key] };
  if (child.type.kind === "map") {
    const inputs = [undefined, lookupKeyType(call, child.type)];
    const type = child.type.value;
    const sql = ([map, wanted]: string[]): string => typed(mapValue(map, wanted), type);
    return { type, nullable: true, inputs, label, takesAnyValue: true, stopsAtNull: [0, 1], sql };
  }
  if (child.type.kind !== "array") {
    const text = `Can't extract a value from "${child.label}". Need a complex type [STRUCT, ARRAY, MAP] but got ${quotedType(child.type)}.`;
    throw sparkError("INVALID_EXTRACT_BASE_FIELD_TYPE", text, { sqlState: "42000" });
  }
  const indexType = implicitType(key.type, [INTEGRAL]);
  if (!indexType) throw unexpectedInput(call, 1, '"INTEGRAL"');
  const type = child.type.element;
  return {
    type,
    nullable: elementIsNullable(child, key, ansi),
    inputs: [undefined, indexType],
    label,
    takesAnyValue: !ansi,
    stopsAtNull: [0, 1],
    sql: (args, emit) => share(emit, args, (list, index) => typed(elementFromZero(list, asLong(index), ansi), type)),
  };
}

/** The type that a key takes on to be looked up in a map. */
function lookupKeyType(call: Labelled, map: MapType): DataType {
  const given = call.args[1].type;
  const type = implicitType(given, map.key);
  if (!type) throw unexpectedInput(call, 1, quotedType(map.key));
  return type;
}

export const mapValue = (map: string, key: string): string => `map_extract_value(${map}, ${key})`;

export function outOfBounds(list: string, index: string, advice: string): Shown {
  return message`The index ${shown(index)} is out of bounds. The array has ${shown(`len(${list})`)} elements. ${advice} to tolerate accessing element at invalid index and return NULL instead.`;
}

export function elementFromZero(list: string, index: string, mustExist: boolean): string {
  const failure = raise("INVALID_ARRAY_INDEX", outOfBounds(list, index, "Use the SQL function `get()`"));
  return choose([
    [`${index} >= 0 AND ${index} < len(${list})`, `list_extract(${list}, ${index} + 1)`],
    [`${list} IS NOT NULL AND ${index} IS NOT NULL`, mustExist ? failure : "NULL"],
  ]);
}

/** Spark looks into an array only when both it and the index are written out. */
export function elementIsNullable(list: Argument, index: Argument, mustExist: boolean, first = 0): boolean {
  if (list.type.kind !== "array" || list.nullable || index.nullable) return true;
  if (!index.isLiteral) return list.type.containsNull || !mustExist;
  const position = Number(index.constant());
  return list.nullableElements?.at(position < 0 ? position : position - first) ?? true;
}
