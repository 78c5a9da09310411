/** Aggregates that look at all of a group's values. */
import { arrayOf, STRING } from "../../types/data-type";
import { constantAt } from "../declare/arguments";
import { family, type Rule, type Writer } from "../declare/define";
import { mismatch } from "../declare/errors";
import { isBinary } from "../declare/expected";
import { share } from "../declare/share";
import { joinList, typed } from "../declare/sql";
import { holds } from "../hash/hashes";

import { inSetOrder } from "./set-order";
import { valuesOf, withinGroupLabel } from "./values";

const define = family("aggregate");

const collected = (label: string, arrange: (list: string, writer: Writer) => string): Rule => ({
  label: (labels, { distinct }) => `${label}(${distinct ? "DISTINCT " : ""}${labels[0]})`,
  returns: ({ types }) => arrayOf(types[0], false),
  nullable: false,
  sql: ([x], writer) => `coalesce(${arrange(valuesOf(x, writer), writer)}, ${typed("[]", writer.type)})`,
});

function distinctValues(list: string, writer: Writer): string {
  if (holds(writer.types[0], "map"))
    throw mismatch(writer, "UNSUPPORTED_INPUT_TYPE", 'The input of `collect_set` can\'t be "MAP" type data.');
  return inSetOrder(list, writer.types[0], writer.emit);
}

export const COLLECTING_AGGREGATES = [
  define("collect_list(col)", "The values as an array, without nulls.", {
    ...collected("collect_list", (list) => list),
    aliases: ["array_agg"],
  }),
  define(
    "collect_set(col)",
    "The distinct values as an array, without nulls.",
    collected("collect_set", distinctValues),
  ),
  define("listagg(col, 'delimiter?)", "The values joined as text.", {
    aliases: ["string_agg"],
    lacks: isBinary,
    takes: [STRING],
    defaults: [null],
    label: (labels, call) =>
      `${call.withinGroup?.length ? "listagg" : call.name}(${call.distinct ? "DISTINCT " : ""}${labels.join(", ")})${withinGroupLabel(call, " ASC NULLS FIRST", " DESC NULLS LAST")}`,
    returns: STRING,
    nullable: true,
    sql: ([x, separator], writer) => {
      const { emit, withinGroup = [] } = writer;
      const order = withinGroup.map(
        ({ descending }, i) => `${emit.withinGroup[i]} ${descending ? "DESC NULLS LAST" : "ASC NULLS FIRST"}`,
      );
      constantAt(writer, 1);
      const list = valuesOf(x, writer, order.join(", "));
      return share(emit, [list], (held) => joinList(emit, held, `coalesce(${separator}, '')`));
    },
  }),
];
