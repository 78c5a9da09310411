/** `mode`. Of values that are equally common, Spark takes the first in its open-addressed hash map. */
import { notSupported } from "@/lib/common/errors";
import { BOOLEAN, isFloating } from "../../types/data-type";
import { sorted } from "../collection/arrays";
import { constantAt } from "../declare/arguments";
import { family, firstType, type Writer } from "../declare/define";
import { failWith } from "../declare/errors";
import { ANY, exactly } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { share } from "../declare/share";
import { asText, filterList, keyOf, mapList, valueOf, when } from "../declare/sql";
import { murmur3 } from "../hash/algorithms";
import { hashCodeSql, hasHashCode } from "./hash-codes";
import { canReplay, invalidWithinGroup, itemsOf, numbersOf, onlyKey, valuesOf, withinGroupLabel } from "./values";

interface Tally {
  hash: number;
  /** Where the value first stands in the group. */
  index: number;
  count: number;
}

const FIRST_CAPACITY = 64;
const LOAD_FACTOR = 0.7;

/** The order in which a map holds the tallies after taking them one by one. */
function inMapOrder(tallies: Tally[]): Tally[] {
  let slots = new Array<Tally | undefined>(FIRST_CAPACITY);
  const place = (tally: Tally): void => {
    let at = tally.hash & (slots.length - 1);
    for (let step = 1; slots[at]; step++) at = (at + step) & (slots.length - 1);
    slots[at] = tally;
  };
  const held = (): Tally[] => slots.filter((slot) => slot !== undefined);
  for (const [i, tally] of tallies.entries()) {
    place(tally);
    if (i + 1 <= LOAD_FACTOR * slots.length) continue;
    const moved = held();
    slots = new Array(2 * slots.length);
    moved.forEach(place);
  }
  return held();
}

/** The position from 1 of the value that Spark picks, given each value's identity and hash code. */
const pickedPosition = inJavaScript(["string", "string", "boolean"], "int", (identities, codeList, isMerged) => {
  const codes = numbersOf(codeList);
  const tallies = new Map<string, Tally>();
  for (const [index, identity] of itemsOf(identities).entries()) {
    const known = tallies.get(identity);
    if (known) known.count++;
    else
      tallies.set(identity, { hash: murmur3(new Uint8Array(Uint32Array.of(codes[index]).buffer), 0), index, count: 1 });
  }
  const gathered = inMapOrder([...tallies.values()]);
  // A group's map is read back from bytes and then merged into an empty one. Each step fills a map anew.
  const ordered = isMerged ? inMapOrder(inMapOrder(gathered)) : gathered;
  return ordered.reduce((best, tally) => (tally.count > best.count ? tally : best)).index + 1;
});

function pickedAmongTies(x: string, writer: Writer): string {
  const { emit, type } = writer;
  const values = valuesOf(x, writer);
  const identities = mapList(emit, values, (each) => `hash(${each})`);
  const codes = mapList(emit, values, (each) => hashCodeSql(each, type, "java", emit));
  return `${values}[${pickedPosition(asText(identities), asText(codes), !emit.isWindowed)}]`;
}

/** With `end`, a tie goes to the value at that end of their order. */
function commonest(x: string, writer: Writer, end?: "ASC" | "DESC"): string {
  const { emit, type } = writer;
  const counts = `map_entries(${emit.aggregate("histogram", [x])})`;
  const tied = share(emit, [`list_max(${mapList(emit, counts, valueOf)})`], (most) => {
    // The count is bound outside the loop, which would otherwise find it again for each entry.
    const entries = filterList(emit, counts, (entry) => `${valueOf(entry)} = ${most}`);
    return when(`${most} > 0`, mapList(emit, entries, keyOf));
  });
  return share(emit, [tied], (list) =>
    end || !hasHashCode(type) || !canReplay(writer)
      ? `list_extract(${sorted(emit, list, type, end ?? "ASC", "LAST")}, 1)`
      : when(`len(${list}) > 1`, pickedAmongTies(x, writer), `${list}[1]`),
  );
}

/** Spark counts -0.0 apart from 0.0, and DuckDB cannot. That matters only when zero wins. */
function unlessMixedZero(result: string, x: string, { emit, type }: Writer): string {
  if (!isFloating(type)) return result;
  const hasNegativeZero = emit.aggregate("bool_or", [`${x} = 0 AND signbit(${x})`]);
  const refusal = failWith(notSupported("a mode of zero among values that include -0.0"));
  return share(emit, [result], (mode) => when(`${mode} = 0 AND ${hasNegativeZero}`, refusal, mode));
}

export const MODE = family("aggregate")("mode(col?, 'deterministic?)", "The commonest value.", {
  takes: [ANY, exactly(BOOLEAN)],
  clause: "WITHIN GROUP (ORDER BY ...)",
  constants: [1],
  label: ([x, isFixed], call) =>
    isFixed === "true"
      ? `mode() WITHIN GROUP (ORDER BY ${x} DESC)`
      : `mode(${x ?? ""})${withinGroupLabel(call, ({ descending }) => (descending ? "" : " DESC"))}`,
  form: (call) => {
    const key = call.withinGroup?.length || call.args.length === 0 || call.distinct ? onlyKey(call) : undefined;
    if (key && call.args.length > 0)
      throw invalidWithinGroup(call, "WRONG_NUM_ORDERINGS", "With an argument, it takes no ordering.");

    const isFixed = key !== undefined || (call.args.length > 1 && constantAt(call, 1) === true);
    const end = key?.descending ? "DESC" : isFixed ? "ASC" : undefined;
    return {
      returns: key?.value.type ?? firstType,
      nullable: true,
      followsRowOrder: !isFixed,
      sql: ([given], writer) => {
        const x = key ? writer.emit.withinGroup[0] : given;
        return unlessMixedZero(commonest(x, writer, end), x, writer);
      },
    };
  },
});
