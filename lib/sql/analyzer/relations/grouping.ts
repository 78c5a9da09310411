/** The keys and the grouping sets of GROUP BY. */
import { limitExceeded } from "@/lib/common/limits";
import type { Expression } from "../../plan/expression";
import type { Grouping } from "../../plan/relation";
import { siteOf, type Environment, type Site } from "../environment";
import { analysisError, placed } from "../errors";
import { analyzeExpression, parsed } from "../expressions/analyze";
import { analyzeList } from "../expressions/stars";
import { withoutLateralAliases } from "../grouper";
import { isNamed, withNulls, type Analyzed, type Scope } from "../scope";
import { signatureOf } from "../signature";
import { findKind, type Typed } from "../typed";
import { aliasScope, type Item } from "./projection";

export interface Groups {
  keys: Typed[];
  sets?: Typed[][];
}

const MAX_CUBE_KEYS = 12;

/** The input as the expressions above a GROUP BY see it. */
export async function groupingInput(input: Analyzed, grouping: Grouping, env: Environment): Promise<Analyzed> {
  if (grouping.kind === "all") return input;
  // A grouping set leaves the other keys null.
  const scope = grouping.kind === "plain" ? input.scope : withNulls(input.scope);
  const call = grouping.keys
    .map(parsed)
    .find((key) => key.kind === "call" && ["window", "session_window"].includes(key.name));
  if (!call) return { plan: input.plan, scope };

  // The select list may name the key, as in `window.start`.
  const value = await analyzeExpression(call, siteOf(env, scope));
  const window = { id: env.newId(), name: value.label, type: value.type, nullable: value.nullable, value };
  return { plan: input.plan, scope: { ...scope, hidden: [...(scope.hidden ?? []), window] } };
}

/** With `items`, a key may be an alias or a position in that select list. */
export async function analyzeGroups(grouping: Grouping, site: Site, items?: Item[]): Promise<Groups> {
  if (grouping.kind === "all") return { keys: keysOfAll(items ?? []) };
  const inner = items ? { ...site, scopes: [...site.scopes, firstOfEachName(aliasScope(items))] } : site;
  const analyzeKeys = async (nodes: Expression[]): Promise<Typed[]> => {
    const keys: Typed[] = [];
    for (const node of nodes) {
      if (items && isOrdinal(node)) keys.push(itemAt(items, node));
      else keys.push(...(await analyzeList([node], inner)));
    }
    return keys;
  };
  const keys = await analyzeKeys(grouping.keys);
  if (grouping.kind === "plain") return { keys };
  if (grouping.kind === "rollup") return { keys, sets: [...keys.map((_, i) => keys.slice(0, keys.length - i)), []] };
  if (grouping.kind !== "sets") return { keys, sets: subsetsOf(keys) };

  const sets: Typed[][] = [];
  for (const set of grouping.sets) sets.push(await analyzeKeys(set));
  return { keys: [...new Map([...keys, ...sets.flat()].map((key) => [signatureOf(key), key])).values()], sets };
}

function firstOfEachName({ columns }: Scope): Scope {
  return { columns: columns.filter((column) => columns.find((each) => isNamed(each, column.name)) === column) };
}

export function ordinalOf(node: Expression): number | undefined {
  return node.kind === "literal" && node.type.kind === "int" && typeof node.value === "number" ? node.value : undefined;
}

export const isOrdinal = (node: Expression): boolean => ordinalOf(node) !== undefined;

export function starBesideOrdinal(): Error {
  const text = "Star (*) is not allowed in a select list when GROUP BY an ordinal position is used.";
  return analysisError("STAR_GROUP_BY_POS", "0A000", text);
}

export function itemAt(items: Item[], node: Expression): Typed {
  const position = ordinalOf(node) ?? 0;
  const fail = (condition: string, sqlState: string, text: string): unknown =>
    placed(analysisError(condition, sqlState, text), node.position);
  if (position < 1 || position > items.length) {
    throw fail(
      "GROUP_BY_POS_OUT_OF_RANGE",
      "42805",
      `GROUP BY position ${position} is not in select list (valid range is [1, ${items.length}]).`,
    );
  }
  const { value } = items[position - 1];
  if (findKind(value, "aggregate")) {
    throw fail(
      "GROUP_BY_POS_AGGREGATE",
      "42903",
      `GROUP BY ${position} refers to an expression ${value.label} that contains an aggregate function. Aggregate functions are not allowed in GROUP BY.`,
    );
  }
  return value;
}

function keysOfAll(items: Item[]): Typed[] {
  const values = items.map(({ value }) => withoutLateralAliases(value));
  const keys = values.filter((value) => !findKind(value, "aggregate"));
  if (keys.length === 0 && values.some(readsUngroupedColumn)) {
    throw analysisError(
      "UNRESOLVED_ALL_IN_GROUP_BY",
      "42803",
      "Cannot infer grouping columns for GROUP BY ALL based on the select clause. Please explicitly specify the grouping columns.",
    );
  }
  return keys;
}

export function readsUngroupedColumn(value: Typed): boolean {
  return value.kind === "reference" || (value.kind !== "aggregate" && value.children.some(readsUngroupedColumn));
}

function subsetsOf(keys: Typed[]): Typed[][] {
  if (keys.length > MAX_CUBE_KEYS) throw limitExceeded(`A CUBE of ${keys.length} keys`, `${MAX_CUBE_KEYS} keys`);
  return keys.reduceRight<Typed[][]>((subsets, key) => [...subsets.map((rest) => [key, ...rest]), ...subsets], [[]]);
}
