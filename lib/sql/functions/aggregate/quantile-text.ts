/**
 * Spark works out `percentile_approx` of decimals on doubles, and `show` prints the double's digits,
 * 2.5 for 2.50, unless a later step such as a sort has given the decimal its scale back.
 */
import type { ColumnId } from "../../analyzer/typed";
import type { Plan } from "../../analyzer/typed-plan";
import type { Query } from "../../query";
import { containsKind, structOf, withKindAsText, type DataType, type StructType } from "../../types/data-type";
import { formatDecimal, parseDecimal } from "../../values/decimal";
import { formatDouble } from "../../values/number-text";
import { valueToText } from "../../values/text";
import type { Row, Value } from "../../values/value";

function isFreshQuantile(plan: Plan, id: ColumnId): boolean {
  if (plan.kind === "aggregate") {
    const value = plan.results.find((result) => result.id === id)?.value;
    return value?.kind === "aggregate" && value.function === "percentile_approx";
  }
  if (plan.kind === "limit") return isFreshQuantile(plan.input, id);
  if (plan.kind !== "extend") return false;
  const value = plan.definitions.find((definition) => definition.id === id)?.value;
  return value ? value.kind === "reference" && isFreshQuantile(plan, value.id) : isFreshQuantile(plan.input, id);
}

function asDoubleText(value: Value, type: DataType): Value {
  if (value === null) return null;
  if (type.kind === "array") return (value as Value[]).map((each) => asDoubleText(each, type.element));
  const number = parseDecimal(formatDouble(Number(valueToText(value, type, "show"))));
  return number ? formatDecimal(number.unscaled, number.scale) : null;
}

/** The schema and rows of `query` for `show`, with such decimals as text. */
export function withQuantilesAsShown({ plan, columns, schema }: Query, rows: Row[]): [StructType, Row[]] {
  const isText = schema.fields.map(({ type }, i) => containsKind(type, "decimal") && isFreshQuantile(plan, columns[i]));
  if (!isText.includes(true)) return [schema, rows];
  const fields = schema.fields.map((each, i) =>
    isText[i] ? { ...each, type: withKindAsText(each.type, "decimal") } : each,
  );
  return [
    structOf(fields),
    rows.map((row) => row.map((value, i) => (isText[i] ? asDoubleText(value, schema.fields[i].type) : value))),
  ];
}
