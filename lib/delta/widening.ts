import type { DataType } from "@/lib/sql/types/data-type";

const INTEGERS: DataType["kind"][] = ["byte", "short", "int", "long"];

/** Whether Delta's type widening can turn a column of `from` into `to` without rewriting its files. */
export function canWiden(from: DataType, to: DataType): boolean {
  const rank = INTEGERS.indexOf(from.kind);
  if (rank >= 0) {
    if (to.kind === "decimal") return to.precision - to.scale >= (from.kind === "long" ? 20 : 10);
    return to.kind === "double" ? from.kind !== "long" : INTEGERS.indexOf(to.kind) > rank;
  }
  if (from.kind === "decimal" && to.kind === "decimal") {
    const moreScale = to.scale - from.scale;
    return to.precision > from.precision && moreScale >= 0 && to.precision - from.precision >= moreScale;
  }
  return (from.kind === "float" && to.kind === "double") || (from.kind === "date" && to.kind === "timestampNtz");
}
