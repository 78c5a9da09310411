/** Aggregates that look at all of a group's values. */
import { arrayOf, containsKind, sameType, STRING } from "../../types/data-type";
import { constantAt } from "../declare/arguments";
import { family, type Rule, type Writer } from "../declare/define";
import { mismatch } from "../declare/errors";
import { isBinary } from "../declare/expected";
import { share } from "../declare/share";
import { joinList, typed } from "../declare/sql";
import type { OrderingKey } from "../definition";
import { orderKey } from "../operators/comparison";
import { inSetOrder } from "./set-order";
import { invalidWithinGroup, valuesOf, withinGroupLabel } from "./values";

const define = family("aggregate");

const collected = (label: string, arrange: (list: string, writer: Writer) => string): Rule => ({
  label: (labels, { distinct }) => `${label}(${distinct ? "DISTINCT " : ""}${labels[0]})`,
  returns: ({ types }) => arrayOf(types[0], false),
  nullable: false,
  sql: ([x], writer) => `coalesce(${arrange(valuesOf(x, writer), writer)}, ${typed("[]", writer.type)})`,
});

function distinctValues(list: string, writer: Writer): string {
  if (containsKind(writer.types[0], "map"))
    throw mismatch(writer, "UNSUPPORTED_INPUT_TYPE", 'The input of `collect_set` can\'t be "MAP" type data.');
  return inSetOrder(list, writer.types[0], writer.emit);
}

const direction = ({ descending, nullsFirst }: OrderingKey): string =>
  ` ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;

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
    clause: "WITHIN GROUP (ORDER BY ...)",
    lacks: isBinary,
    takes: [STRING],
    defaults: [null],
    label: (labels, call) =>
      `${call.withinGroup?.length ? "listagg" : call.name}(${call.distinct ? "DISTINCT " : ""}${labels.join(", ")})${withinGroupLabel(call, direction)}`,
    returns: (call) => {
      constantAt(call, 1);
      if (
        call.distinct &&
        call.withinGroup?.some(
          ({ value }, i) => i > 0 || value.label !== call.args[0].label || !sameType(value.type, STRING),
        )
      ) {
        throw invalidWithinGroup(
          call,
          "MISMATCH_WITH_DISTINCT_INPUT",
          "With DISTINCT, it can be ordered only by the text that it joins.",
        );
      }
      return STRING;
    },
    nullable: true,
    sql: ([x, separator], writer) => {
      const { emit, withinGroup = [] } = writer;
      const order = withinGroup.map((key, i) => orderKey(emit.withinGroup[i], key.value.type, emit) + direction(key));
      const list = valuesOf(x, writer, order.join(", "));
      return share(emit, [list], (held) => joinList(emit, held, `coalesce(${separator}, '')`));
    },
  }),
];
