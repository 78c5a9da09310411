/** Identity columns. The last number given out is kept in the column's metadata, and moves in the rows' own commit. */
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { columnName } from "@/lib/sql/runtime/physical";
import { findField, structOf, type Field } from "@/lib/sql/types/data-type";
import { sqlTypeName } from "@/lib/sql/types/text";
import type { Rows } from "./checks";
import { FIELD_KEY, withMetadata, type TableShape } from "./schema";

interface Identity {
  start: number;
  step: number;
  allowsExplicit: boolean;
}

export const isIdentity = ({ metadata }: Field): boolean => metadata?.[FIELD_KEY.identityStep] !== undefined;

export const identityOf = ({ metadata = {} }: Field): Identity => ({
  start: Number(metadata[FIELD_KEY.identityStart]),
  step: Number(metadata[FIELD_KEY.identityStep]),
  allowsExplicit: metadata[FIELD_KEY.identityAllowsExplicit] === true,
});

export function asIdentity(field: Field, { start, step, allowsExplicit }: Identity): Field {
  if (field.type.kind !== "long") {
    const text = `DataType ${sqlTypeName(field.type)} is not supported for IDENTITY columns. Use BIGINT.`;
    throw refusal("UNSUPPORTED_DATA_TYPE", text, "428H2");
  }
  if (step === 0) throw refusal("ILLEGAL_STEP", "IDENTITY column step cannot be 0.", "42611");
  return withMetadata(field, {
    [FIELD_KEY.identityStart]: exact(start),
    [FIELD_KEY.identityStep]: exact(step),
    [FIELD_KEY.identityAllowsExplicit]: allowsExplicit,
  });
}

export function checkMayInsert(field: Field): void {
  if (!isIdentity(field) || identityOf(field).allowsExplicit) return;
  const text = `Providing values for GENERATED ALWAYS AS IDENTITY column ${field.name} is not supported.`;
  throw refusal("EXPLICIT_INSERT_NOT_SUPPORTED", text, "42808");
}

export function checkMayUpdate(field: Field): void {
  if (!isIdentity(field)) return;
  throw refusal("UPDATE_NOT_SUPPORTED", `UPDATE on IDENTITY column ${field.name} is not supported.`, "42808");
}

/** SQL for the value of the new row at `position`, which counts from 1. */
export function identitySql(field: Field, position: string): string {
  return `CAST(${lastValue(field)} + ${identityOf(field).step} * (${position}) AS BIGINT)`;
}

/** The rows with the identity columns that they lack. */
export function withIdentities({ schema }: TableShape, rows: Rows): Rows {
  const given = rows.schema.fields;
  schema.fields.filter(({ name }) => findField(rows.schema, name)).forEach(checkMayInsert);
  const numbered = schema.fields.filter((field) => isIdentity(field) && !findField(rows.schema, field.name));
  if (numbered.length === 0) return rows;
  const items = [
    ...given.map((_, index) => columnName(index)),
    ...numbered.map((field, i) => `${identitySql(field, "row_number() OVER ()")} AS ${columnName(given.length + i)}`),
  ];
  const sql = `SELECT ${items.join(", ")} FROM (${rows.sql})`;
  return { schema: structOf([...given, ...numbered]), sql };
}

/** The shape after each column has given out `countOf` more values. `shape` itself if none has. */
export function afterNumbering(shape: TableShape, countOf: (field: Field) => number): TableShape {
  return withMarks(shape, (field) =>
    countOf(field) > 0 ? exact(lastValue(field) + identityOf(field).step * countOf(field)) : undefined,
  );
}

/** A restored table does not give out again the numbers of the rows that were undone. */
export function withLatestNumbering(past: TableShape, latest: TableShape): TableShape {
  return withMarks(past, (field) => {
    const now = findField(latest.schema, field.name);
    const { start, step } = identityOf(field);
    const isSame = now && identityOf(now).start === start && identityOf(now).step === step;
    return isSame && (lastValue(now) - lastValue(field)) / step > 0 ? lastValue(now) : undefined;
  });
}

function withMarks(shape: TableShape, markOf: (field: Field) => number | undefined): TableShape {
  const { schema, partitionColumns, properties } = shape;
  const marks = schema.fields.map((field) => (isIdentity(field) ? markOf(field) : undefined));
  if (marks.every((mark) => mark === undefined)) return shape;
  const fields = schema.fields.map((field, i) =>
    marks[i] === undefined ? field : withMetadata(field, { [FIELD_KEY.identityMark]: marks[i] }),
  );
  return { schema: structOf(fields), partitionColumns, properties };
}

function lastValue(field: Field): number {
  const { start, step } = identityOf(field);
  return exact(Number(field.metadata?.[FIELD_KEY.identityMark] ?? start - step));
}

/** The log holds these as JSON numbers. */
function exact(value: number): number {
  if (!Number.isSafeInteger(value)) throw notSupported("identity values beyond 2^53");
  return value;
}

const refusal = (kind: string, text: string, sqlState: string): SparkError =>
  sparkError(`DELTA_IDENTITY_COLUMNS_${kind}`, text, { sqlState });
