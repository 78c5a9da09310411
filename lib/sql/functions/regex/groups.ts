/**
 * The groups of a translated pattern, and where JavaScript's matching parts from Java's: it forgets a
 * group's text at each repetition around it, never repeats with an empty match, and lets a reference
 * to a group that took no part match nothing instead of failing.
 */
import { notSupported } from "@/lib/common/errors";

/** The groups that `translate.ts` adds for its own ends have names that start with this, as no Java name can. */
export const HIDDEN_PREFIX = "$";

export interface Groups {
  /** JavaScript's number of each of Java's groups, from 0. */
  numbers: number[];
  /** Java's number of each group that has a name. */
  named: Map<string, number>;
  /** Groups that may have text in Java when they have none in JavaScript. */
  forgotten: Set<number>;
  /** Groups that Java may fill again in a last, empty repetition. */
  emptied: Set<number>;
}

/** What is known of a part of a pattern. */
interface Shape {
  canBeEmpty: boolean;
  /** Whether it may try an empty match before a longer one. */
  isEmptyFirst: boolean;
  groups: number[];
  /** The groups that every match fills. */
  filled: number[];
}

const NOTHING: Shape = { canBeEmpty: true, isEmptyFirst: false, groups: [], filled: [] };
const CHARACTER: Shape = { ...NOTHING, canBeEmpty: false };

/** A translation escapes every character that is not a letter or a digit, so its punctuation is all structure. */
const TOKEN = /\((?:\?(?::|<?[=!]|<[^>]+>))?|(?:[*+?]|\{[\d,]+\})\??|\\k<[^>]+>|\\[upP]\{[^}]+\}|\\?./g;
const QUANTIFIER = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})(\??)$/;

export function groupsOf(source: string): Groups {
  const reader = new Reader(source.match(TOKEN) ?? []);
  reader.alternatives([]);
  return reader;
}

class Reader implements Groups {
  numbers = [0];
  forgotten = new Set<number>();
  emptied = new Set<number>();
  named = new Map<string, number>();
  private opened = 0;
  private lookBehinds = 0;
  private at = 0;

  constructor(private readonly tokens: string[]) {}

  /** `earlier` are the groups that are filled by now. */
  alternatives(earlier: number[]): Shape {
    const first = this.sequence(earlier);
    if (this.tokens[this.at] !== "|") return first;
    this.at++;
    const rest = this.alternatives(earlier);
    return {
      canBeEmpty: first.canBeEmpty || rest.canBeEmpty,
      isEmptyFirst: first.canBeEmpty || rest.isEmptyFirst,
      groups: [...first.groups, ...rest.groups],
      filled: [],
    };
  }

  private sequence(earlier: number[]): Shape {
    let all = NOTHING;
    while (!["|", ")", undefined].includes(this.tokens[this.at])) {
      const next = this.quantified(this.atom([...earlier, ...all.filled]));
      const canBeEmpty = all.canBeEmpty && next.canBeEmpty;
      all = {
        canBeEmpty,
        isEmptyFirst: canBeEmpty && (all.isEmptyFirst || next.isEmptyFirst),
        groups: [...all.groups, ...next.groups],
        filled: [...all.filled, ...next.filled],
      };
    }
    return all;
  }

  private atom(earlier: number[]): Shape {
    const token = this.tokens[this.at++];
    if (token.startsWith("(")) return this.group(token, earlier);
    if (token.startsWith(`\\k<${HIDDEN_PREFIX}`) || token === "^" || token === "$") return NOTHING;
    if (/^\\[k\d]/.test(token)) {
      const group = this.named.get(token.slice(3, -1)) ?? Number(token[1]);
      if (earlier.includes(group) && !this.emptied.has(group)) return NOTHING;
      throw notSupported("a back reference to a group that may not have matched");
    }
    for (let depth = Number(token === "["); depth > 0; this.at++) {
      depth += Number(this.tokens[this.at] === "[") - Number(this.tokens[this.at] === "]");
    }
    return CHARACTER;
  }

  private group(opening: string, earlier: number[]): Shape {
    const [isBehind, isLook] = [/<[=!]/.test(opening), /[=!]/.test(opening)];
    const isHidden = opening.includes(HIDDEN_PREFIX);
    if (isHidden && this.lookBehinds > 0) throw notSupported("a possessive or atomic part inside a look-behind");
    const captures = opening === "(" || opening.endsWith(">");
    if (captures) this.opened++;
    const own = captures && !isHidden ? [this.numbers.push(this.opened) - 1] : [];
    if (own.length > 0 && opening !== "(") this.named.set(opening.slice(3, -1), own[0]);
    // A look-ahead around a hidden group stands for an atomic group, which does take text.
    const isAtomic = this.tokens[this.at].startsWith(`(?<${HIDDEN_PREFIX}`);
    this.lookBehinds += Number(isBehind);
    const body = this.alternatives(earlier);
    this.lookBehinds -= Number(isBehind);
    // Java keeps what these matched even when the attempt around them fails.
    if (isLook) body.groups.forEach((group) => this.forgotten.add(group));
    this.at++;
    return {
      ...(isLook && !(isAtomic && opening === "(?=") ? NOTHING : body),
      groups: [...own, ...body.groups],
      filled: opening.endsWith("!") ? [] : [...own, ...body.filled],
    };
  }

  private quantified(body: Shape): Shape {
    const match = QUANTIFIER.exec(this.tokens[this.at] ?? "");
    if (!match) return body;
    const isGroup = this.tokens[this.at++ - 1] === ")";
    const [, sign, low, comma, high, lazy] = match;
    const least = sign ? Number(sign === "+") : Number(low);
    const most = sign === "?" ? 1 : sign || (comma && !high) ? Infinity : Number(high || low);
    if (isGroup && most === Infinity && this.lookBehinds > 0)
      throw notSupported("a repeated group inside a look-behind");
    if (most > least && body.isEmptyFirst && !lazy)
      throw notSupported("a repeated group that first tries to match nothing");
    for (const group of body.groups) {
      if (most > 1 && !body.filled.includes(group)) this.forgotten.add(group);
      if (most > least && body.canBeEmpty) this.emptied.add(group);
    }
    return {
      canBeEmpty: body.canBeEmpty || least === 0,
      isEmptyFirst: body.isEmptyFirst || (lazy !== "" && (least === 0 || body.canBeEmpty)),
      groups: body.groups,
      filled: least > 0 ? body.filled : [],
    };
  }
}
