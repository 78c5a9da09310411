/** What the JVM does to values on their way between Python and Spark: it reorders dicts, and writes objects as text. */
import { Vector, type Data } from "apache-arrow";
import { booleanCode, doubleCode, floatCode, longCode, stringCode } from "@/lib/sql/jvm/hash-codes";
import { asUnpickled, inJavaMap } from "@/lib/sql/jvm/map-order";
import { columnBuilder } from "@/lib/sql/runtime/arrow-builder";
import { readColumn } from "@/lib/sql/runtime/arrow-reader";
import { hasJvm, type Session } from "@/lib/sql/session";
import { containsKind, isNested, type DataType } from "@/lib/sql/types/data-type";
import { formatDouble } from "@/lib/sql/values/number-text";
import type { Value } from "@/lib/sql/values/value";

type Entry = [key: Value, item: Value];
type Reorder = (entries: Entry[], keyType: DataType) => Entry[];

/** The kinds of key whose hash codes the lab knows. Other maps keep their order. */
const HASHED_KEYS = /^(?:string|boolean|byte|short|int|long|float|double|date|timestamp\w*|dayTimeInterval)$/;

/** The code of a key as Spark holds it. */
function storedCode(key: Value, { kind }: DataType): number {
  if (typeof key === "string") return stringCode(key);
  if (typeof key === "boolean") return booleanCode(key);
  if (typeof key === "bigint") return longCode(key);
  if (kind === "float") return floatCode(Number(key));
  return kind === "double" ? doubleCode(Number(key)) : Number(key);
}

/** A Python int is unpickled as an Integer if it fits one. */
const integerCode = (key: bigint): number => (BigInt.asIntN(32, key) === key ? Number(key) : longCode(key));

function unpickledCode(key: Value, type: DataType): number {
  if (typeof key === "bigint") return integerCode(key);
  return type.kind === "float" ? doubleCode(Number(key)) : storedCode(key, type);
}

/** Most maps of a column have the keys of the one before. */
function remembering(reorder: Reorder): Reorder {
  let last: { keys: Value[]; keyType?: DataType; places: number[] } = { keys: [], places: [] };
  return (entries, keyType) => {
    const { keys } = last;
    if (keyType !== last.keyType || entries.length !== keys.length || entries.some(([key], i) => key !== keys[i])) {
      const numbered = entries.map(([key], i): Entry => [key, i]);
      const places = reorder(numbered, keyType).map(([, i]) => Number(i));
      last = { keys: entries.map(([key]) => key), keyType, places };
    }
    return last.places.map((i) => entries[i]);
  };
}

function reordered(value: Value, type: DataType, reorder: Reorder): Value {
  if (!Array.isArray(value)) return value;
  if (type.kind === "array") return value.map((element) => reordered(element, type.element, reorder));
  if (type.kind === "struct") return value.map((member, i) => reordered(member, type.fields[i].type, reorder));
  if (type.kind !== "map") return value;
  const entries = isNested(type.value)
    ? (value as Entry[]).map(([key, item]): Entry => [key, reordered(item, type.value, reorder)])
    : (value as Entry[]);
  return entries.length > 1 && HASHED_KEYS.test(type.key.kind) ? reorder(entries, type.key) : entries;
}

const reordersMaps = (session: Session, type: DataType): boolean => hasJvm(session) && containsKind(type, "map");

/** A column of Spark's, with its maps in the order in which Python gets them. */
export function towardsPython(session: Session, values: Value[], type: DataType): Value[] {
  if (!reordersMaps(session, type)) return values;
  const reorder = remembering((entries, keyType) =>
    inJavaMap(entries, ([key]) => storedCode(key, keyType), entries.length),
  );
  return values.map((value) => reordered(value, type, reorder));
}

/** A column of Python's, with its maps in the order in which Spark gets them. `column` holds values of `heldAs`. */
export function fromPython(session: Session, column: Data, type: DataType, heldAs = type): Data {
  if (!reordersMaps(session, type)) return column;
  const reorder = remembering((entries, keyType) => asUnpickled(entries, ([key]) => unpickledCode(key, keyType)));
  const builder = columnBuilder(heldAs);
  for (const value of readColumn(new Vector([column]), heldAs)) builder.append(reordered(value, type, reorder));
  return builder.finish();
}

/** A Python object as JSON. Numbers are spelled out, which loses no digit and no NaN. */
export type PythonObject =
  | null
  | boolean
  | string
  | PythonObject[]
  | { int: string }
  | { float: string }
  | { dict: [key: PythonObject, item: PythonObject][] };

function objectCode(object: PythonObject): number {
  if (typeof object === "string") return stringCode(object);
  if (typeof object === "boolean") return booleanCode(object);
  if (object && "int" in object) return integerCode(BigInt(object.int));
  return object && "float" in object ? doubleCode(Number(object.float)) : 0;
}

/** Java's `toString`, which is how an object that a UDF returns becomes a STRING. */
export function javaText(object: PythonObject): string {
  if (typeof object !== "object" || object === null) return String(object);
  if (Array.isArray(object)) return `[${object.map(javaText).join(", ")}]`;
  if ("int" in object) return object.int;
  if ("float" in object) return formatDouble(Number(object.float));
  const entries = asUnpickled(object.dict, ([key]) => objectCode(key));
  return `{${entries.map((entry) => entry.map(javaText).join("=")).join(", ")}}`;
}
