/** The limits of the number types, and what happens past them. */
import { FLOAT, type DataType, type DecimalType } from "../../types/data-type";
import { ANSI_ADVICE, message, raise, shown } from "../declare/errors";
import { asHuge, typed, typedIfFits } from "../declare/sql";

const BITS: Partial<Record<DataType["kind"], number>> = { byte: 8, short: 16, int: 32, yearMonthInterval: 32 };

export const bitsOf = (type: DataType): number => BITS[type.kind] ?? 64;

/** Keeps the low bits of a whole number, as Java's arithmetic does. */
export function wrapped(sql: string, to: DataType): string {
  const half = 2n ** BigInt(bitsOf(to) - 1);
  return typed(`((${asHuge(sql)} + ${half}) & ${2n * half - 1n}) - ${half}`, to);
}

/** Uses `sql` twice. */
export function doubleToFloat(sql: string): string {
  return `coalesce(${typedIfFits(sql, FLOAT)}, ${typed(`${sql} * CAST('Infinity' AS DOUBLE)`, FLOAT)})`;
}

export const OUT_OF_RANGE = "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION";

export const cannotRepresent = ({ precision, scale }: DecimalType): string =>
  `cannot be represented as Decimal(${precision}, ${scale}). ${ANSI_ADVICE}`;

export function outOfRange(sql: string, to: DecimalType): string {
  return raise(OUT_OF_RANGE, message`${shown(sql)} ${cannotRepresent(to)}`);
}
