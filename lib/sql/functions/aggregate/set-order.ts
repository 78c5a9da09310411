/** The order of `collect_set`, which is that of the Scala hash set that Spark gathers the values in. */
import type { DataType } from "../../types/data-type";
import { share, type Namer } from "../declare/share";
import { asInt, asLong, fieldOf, mapList, structSql, when } from "../declare/sql";
import { murmurSql } from "../hash/hashes";

const LOW_32_BITS = 2 ** 32 - 1;
const SIGN_BIT = 2 ** 31;

const longHash = (x: string): string =>
  when(`${x} BETWEEN ${-SIGN_BIT} AND ${SIGN_BIT - 1}`, x, `xor(${x}, ${x} >> 32)`);

const HASH_CODES: Partial<Record<DataType["kind"], (x: string, type: DataType, emit: Namer) => string>> = {
  byte: asLong,
  short: asLong,
  int: asLong,
  long: longHash,
  date: (x) => `${x} - DATE '1970-01-01'`,
  timestamp: (x) => longHash(`epoch_us(${x})`),
  timestampNtz: (x) => longHash(`epoch_us(${x})`),
  string: murmurSql,
};

/** Arranges distinct values by bucket, then by hash. Values of other types are sorted. */
export function inSetOrder(values: string, type: DataType, emit: Namer): string {
  const hashCode = HASH_CODES[type.kind];
  if (!hashCode) return `list_sort(${values})`;
  return share(emit, [values], (list) => {
    // The table starts with 16 buckets, and doubles when it is three quarters full.
    const mask = `((${asLong("2")} << ${asInt(`floor(log2(greatest(len(${list}), 11) / 0.75))`)}) - 1)`;
    const hashed = mapList(emit, list, (x) => structSql([`${asLong(hashCode(x, type, emit))} & ${LOW_32_BITS}`, x]));
    const placed = mapList(emit, hashed, (pair) => {
      const hash = `xor(${fieldOf(pair, 0)}, ${fieldOf(pair, 0)} >> 16)`;
      return structSql([`${hash} & ${mask}`, `xor(${hash}, ${SIGN_BIT})`, fieldOf(pair, 1)]);
    });
    return mapList(emit, `list_sort(${placed})`, (entry) => fieldOf(entry, 2));
  });
}
