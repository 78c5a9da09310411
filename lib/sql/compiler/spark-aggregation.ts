/** Which of its three operators Spark aggregates with. Each goes through the rows in another order. */
import type { TypedOf } from "../analyzer/typed";
import { isNested, type DataType } from "../types/data-type";

const KEEP_VALUES = /^(?:min|max|first|last|any_value)/;
const KEEP_OBJECTS = /^(?:collect_|percentile|median|mode|listagg|histogram)/;

export const variesInSize = (type: DataType): boolean =>
  isNested(type) || ["string", "binary", "variant"].includes(type.kind);

export function aggregationOf(aggregates: TypedOf<"aggregate">[]): "objectHash" | "sort" | "hash" {
  if (aggregates.some((each) => KEEP_OBJECTS.test(each.function))) return "objectHash";
  // A hash map's entries have a fixed size.
  const keeping = aggregates.filter((each) => KEEP_VALUES.test(each.function));
  return keeping.some((each) => each.children.some(({ type }) => variesInSize(type))) ? "sort" : "hash";
}
