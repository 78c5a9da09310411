/** The hash codes of Spark's values on the JVM, which decide the order of its sets and maps. Only the low 32 bits count. */
import { booleanCode, doubleCode, floatCode, longCode } from "../../jvm/hash-codes";
import { sqlString } from "../../runtime/literal";
import { storedType } from "../../runtime/physical";
import { arrayOf, BYTE, isNested, type DataType } from "../../types/data-type";
import { typeOfJson } from "../cast/to-text";
import { inJavaScript } from "../declare/javascript";
import type { Namer } from "../declare/share";
import { asLong, when } from "../declare/sql";
import { murmur3 } from "../hash/algorithms";
import { murmurSql } from "../hash/hashes";
import { readSent, sendSql } from "../json/nested-values";
import { hasUnsafeForm, unsafeBytes } from "./unsafe-bytes";

/** Scala gives equal numbers one code whatever their type, and Java does not. */
type Language = "java" | "scala";

function numberCode(value: number): number {
  if ((value | 0) === value) return value;
  if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 63) {
    return Math.fround(value) === value ? floatCode(value) : doubleCode(value);
  }
  return longCode(BigInt(value));
}

const [ofFloat, ofDouble, ofNumber] = [floatCode, doubleCode, numberCode].map((code) =>
  inJavaScript(["double"], "int", code),
);

const UNSAFE_SEED = 42;

const ofNested = inJavaScript(["string", "string"], "int", (sent, typeJson) => {
  const type = typeOfJson(typeJson);
  return murmur3(unsafeBytes(readSent(sent, type), type), UNSAFE_SEED);
});

/** A set holds bytes as an array of TINYINT. */
const ofBytes = inJavaScript(["binary"], "int", (bytes) =>
  murmur3(unsafeBytes([...bytes], arrayOf(BYTE)), UNSAFE_SEED),
);

function ofLong(x: string, language: Language): string {
  const folded = `xor(${x}, ${x} >> 32)`;
  return language === "java" ? folded : when(`${x} BETWEEN ${-(2 ** 31)} AND ${2 ** 31 - 1}`, x, folded);
}

function codeSql(x: string, dataType: DataType, language: Language, emit: Namer): string {
  const type = storedType(dataType);
  switch (type.kind) {
    case "boolean":
      return when(x, `${booleanCode(true)}`, `${booleanCode(false)}`);
    case "long":
      return ofLong(x, language);
    case "float":
    case "double":
      return (language === "scala" ? ofNumber : type.kind === "float" ? ofFloat : ofDouble)(x);
    case "decimal":
      return ofNumber(x);
    case "date":
      return `${x} - DATE '1970-01-01'`;
    case "timestamp":
      return ofLong(`epoch_us(${x})`, language);
    case "string":
      return murmurSql(x, type, emit);
    case "binary":
      return ofBytes(x);
    case "array":
    case "struct":
      return ofNested(sendSql(x, type, emit), sqlString(JSON.stringify(type)));
    default:
      return x;
  }
}

export const hasHashCode = (type: DataType): boolean =>
  isNested(type) ? hasUnsafeForm(type) : !["variant", "calendarInterval"].includes(type.kind);

export const hashCodeSql = (x: string, type: DataType, language: Language, emit: Namer): string =>
  `(${asLong(codeSql(x, type, language, emit))} & ${2 ** 32 - 1})`;
