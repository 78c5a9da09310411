/** The order of `collect_set`, which is that of the Scala hash set that Spark gathers the values in. */
import { isFloating, type DataType } from "../../types/data-type";
import { share } from "../declare/share";
import { asInt, asLong, fieldOf, mapList, structSql, when } from "../declare/sql";
import type { Emitter } from "../definition";
import { hashCodeSql, hasHashCode } from "./hash-codes";

const SIGN_BIT = 2 ** 31;

/** DuckDB's set holds 0.0 in place of -0.0, and Spark's the first zero that came. */
function distinctOf(values: string, type: DataType, emit: Emitter): string {
  const distinct = `list_distinct(${values})`;
  if (!isFloating(type)) return distinct;
  return share(emit, [`${values}[list_position(${values}, 0)]`], (zero) =>
    mapList(emit, distinct, (x) => when(`${x} = 0`, zero, x)),
  );
}

/** The distinct values by bucket, then by hash. Values whose hash codes are not known here are sorted. */
export function inSetOrder(values: string, type: DataType, emit: Emitter): string {
  if (!hasHashCode(type)) return `list_sort(list_distinct(${values}))`;
  // A window has the set that took every value, and a set grows before it sees that a value is not new.
  const spare = emit.isWindowed ? asInt(`list_position(${values}, ${values}[-1]) < len(${values})`) : "0";
  return share(emit, [distinctOf(values, type, emit)], (list) => {
    // The table starts with 16 buckets, and doubles when it is three quarters full.
    const mask = `((${asLong("2")} << ${asInt(`floor(log2(greatest(len(${list}) + ${spare}, 11) / 0.75))`)}) - 1)`;
    const hashed = mapList(emit, list, (x) => structSql([hashCodeSql(x, type, "scala", emit), x]));
    const placed = mapList(emit, hashed, (pair) => {
      const hash = `xor(${fieldOf(pair, 0)}, ${fieldOf(pair, 0)} >> 16)`;
      return structSql([`${hash} & ${mask}`, `xor(${hash}, ${SIGN_BIT})`, fieldOf(pair, 1)]);
    });
    return mapList(emit, `list_sort(${placed})`, (entry) => fieldOf(entry, 2));
  });
}
