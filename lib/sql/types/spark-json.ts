/** Spark's JSON form of a type, which Delta logs and Auto Loader's stored schemas hold. */
import { notSupported } from "@/lib/common/errors";
import type { Json } from "@/lib/common/json";
import { arrayOf, decimal, mapOf, structOf, type DataType, type Field, type SimpleKind } from "./data-type";
import { SIMPLE_NAMES, typeName } from "./text";

type JsonObject = Record<string, Json>;

export function toSparkJson(type: DataType): Json {
  switch (type.kind) {
    case "array":
      return { type: "array", elementType: toSparkJson(type.element), containsNull: type.containsNull };
    case "map": {
      const { key, value, valueContainsNull } = type;
      return { type: "map", keyType: toSparkJson(key), valueType: toSparkJson(value), valueContainsNull };
    }
    case "struct":
      return { type: "struct", fields: type.fields.map(fieldToJson) };
    default:
      return typeName(type);
  }
}

function fieldToJson({ name, type, nullable, metadata = {} }: Field): Json {
  return { name, type: toSparkJson(type), nullable, metadata };
}

export function fromSparkJson(json: Json): DataType {
  if (typeof json === "string") return fromTypeName(json);
  const object = json as JsonObject;
  switch (object.type) {
    case "array":
      return arrayOf(fromSparkJson(object.elementType), object.containsNull !== false);
    case "map":
      return mapOf(fromSparkJson(object.keyType), fromSparkJson(object.valueType), object.valueContainsNull !== false);
    case "struct":
      return structOf((object.fields as JsonObject[]).map(fieldFromJson));
    default:
      throw notSupported(`the type ${JSON.stringify(object.type)}`);
  }
}

function fieldFromJson(json: JsonObject): Field {
  const metadata = (json.metadata ?? {}) as JsonObject;
  const field = { name: String(json.name), type: fromSparkJson(json.type), nullable: json.nullable !== false };
  return Object.keys(metadata).length > 0 ? { ...field, metadata } : field;
}

const KINDS = new Map(Object.entries(SIMPLE_NAMES).map(([kind, [, name]]) => [name, kind as SimpleKind]));

function fromTypeName(name: string): DataType {
  const kind = KINDS.get(name);
  if (kind) return { kind };
  const digits = /^decimal\((\d+),\s*(\d+)\)$/.exec(name);
  if (digits) return decimal(Number(digits[1]), Number(digits[2]));
  const [, start, end = start] = /^interval (\w+)(?: to (\w+))?$/.exec(name) ?? [];
  if (!start) throw notSupported(`the type ${name}`);
  return {
    kind: start === "year" || start === "month" ? "yearMonthInterval" : "dayTimeInterval",
    start,
    end,
  } as DataType;
}
