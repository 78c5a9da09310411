/** Rewrites a Java regular expression for JavaScript and, when it means the same there, for DuckDB's RE2. */
import { notSupported } from "@/lib/common/errors";
import {
  complement,
  inBothCases,
  LINE_ENDS,
  POSIX_SETS,
  SHORTHANDS,
  UNICODE_SHORTHANDS,
  unicodeProperty,
} from "./character-sets";
import type { Range } from "./character-sets";
import { HIDDEN_PREFIX } from "./groups";

export interface Translation {
  source: string;
  /** False when the source is only for JavaScript. */
  suitsRe2: boolean;
  /** Whether it tests a position, as `^` does. */
  hasAnchor: boolean;
}

const CONTROLS = new Map(Object.entries({ t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 }));
const WORD = "[\\p{L}\\p{Nd}_]";
const MAX_RE2_REPEAT = 100;

/** For RE2, a final `$` also takes the line break before it, so it suits tests and groups but not whole matches. */
export function translateRegex(pattern: string, forRe2: boolean): Translation {
  const translator = new Translator(pattern, forRe2);
  const source = translator.alternatives();
  if (!translator.isDone()) throw new SyntaxError("Unmatched closing ')'");
  return { source, suitsRe2: translator.suitsRe2, hasAnchor: translator.hasAnchor };
}

class Translator {
  suitsRe2 = true;
  hasAnchor = false;
  private at = 0;
  private flags = "";
  private hiddenGroups = 0;

  constructor(
    private readonly pattern: string,
    private readonly forRe2: boolean,
  ) {}

  isDone(): boolean {
    return this.at >= this.pattern.length;
  }

  alternatives(): string {
    let source = "";
    while (!this.isDone() && this.pattern[this.at] !== ")") {
      if (this.skipComments()) continue;
      source += this.take(/\|/y) ? "|" : this.quantified(this.atom());
    }
    return source;
  }

  private take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.at;
    const match = expression.exec(this.pattern);
    if (match) this.at = expression.lastIndex;
    return match;
  }

  private skipComments(): boolean {
    return this.flags.includes("x") && this.take(/(?:\s|#.*)+/y) !== null;
  }

  private onlyJavaScript(source: string): string {
    this.suitsRe2 = false;
    return source;
  }

  private quantified(atom: string): string {
    this.skipComments();
    const match = this.take(/([*+?]|\{(\d+)(?:,(\d*))?\})([?+]?)/y);
    if (!match) return atom;
    const [, quantifier, least, most, manner] = match;
    if (this.take(/\{\d/y)) throw notSupported("two quantifiers in a row in a regular expression");
    const isGroup = atom.endsWith(")");
    if (Number(most || least || 0) > MAX_RE2_REPEAT || (isGroup && quantifier !== "?")) this.suitsRe2 = false;
    const operand = /^\(\?<?[=!]/.test(atom) ? `(?:${atom})` : atom;
    // JavaScript's `?` passes over a match that is empty, and Java's takes it.
    const optional = manner === "?" ? `(?:|${atom})` : `(?:${atom}|)`;
    const source = isGroup && quantifier === "?" ? optional : operand + quantifier + (manner === "?" ? manner : "");
    return manner === "+" ? this.atomic(source) : source;
  }

  /** A look-ahead never gives back what it matched, and a reference then takes that text. */
  private atomic(source: string): string {
    const name = `<${HIDDEN_PREFIX}${this.hiddenGroups++}>`;
    return this.onlyJavaScript(`(?:(?=(?${name}${source}))\\k${name})`);
  }

  private atom(): string {
    if (this.take(/[*+?{]/y)) throw new SyntaxError("Dangling meta character");
    if (this.take(/\(/y)) return this.group();
    if (this.take(/\[/y)) return this.characterClass();
    if (this.take(/\./y)) return `[${this.spell(complement(this.flags.includes("s") ? [] : LINE_ENDS))}]`;
    const anchor = this.take(/[$^]|\\[AbBzZ]/y);
    if (anchor) return this.anchor(anchor[0]);
    const quoted = this.take(/\\Q([^]*?)(?:\\E|$)/y);
    if (quoted) return Array.from(quoted[1], (character) => this.literal(character.codePointAt(0) ?? 0)).join("");
    const reference = this.take(/\\[1-9]|\\k<\w+>/y);
    if (reference && this.flags.includes("i")) throw notSupported("back references that ignore case");
    if (reference) return this.onlyJavaScript(`(?:${reference[0]})`);
    if (this.take(/\\R/y)) return `(?:\\r\\n|[${this.spell(SHORTHANDS.get("v") ?? [])}])`;
    const set = this.namedSet();
    return set ? `[${set}]` : this.literal(this.character());
  }

  private anchor(text: string): string {
    this.hasAnchor = true;
    const lineEnd = `[${this.spell(LINE_ENDS)}]`;
    const word = this.flags.includes("U") ? `[${UNICODE_SHORTHANDS.get("w")}]` : WORD;
    const isMultiline = this.flags.includes("m");
    if (text === "\\A" || (text === "^" && !isMultiline)) return "(?:^)";
    if (text === "\\z") return "(?:$)";
    if (text === "\\b") return this.onlyJavaScript(`(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`);
    if (text === "\\B") return this.onlyJavaScript(`(?:(?<=${word})(?=${word})|(?<!${word})(?!${word}))`);
    const outsideCrLf = "(?!(?<=\\r)\\n)";
    if (text === "^") return this.onlyJavaScript(`(?:(?<=^|${lineEnd})${outsideCrLf}(?!$))`);
    if (text === "$" && isMultiline) return this.onlyJavaScript(`(?:(?=${lineEnd}|$)${outsideCrLf})`);
    const lastBreak = `(?:\\r\\n|${lineEnd})?$`;
    return this.forRe2 && this.isDone() ? lastBreak : this.onlyJavaScript(`(?:(?=${lastBreak})${outsideCrLf})`);
  }

  private group(): string {
    const outerFlags = this.flags;
    const flags = this.take(/\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])/y);
    if (flags) {
      if (/[^imsxU]/.test(flags[1])) throw notSupported(`the flags (?${flags[1]}) in regular expressions`);
      this.flags = [...this.flags, ...flags[1]].filter((flag) => !flags[2]?.includes(flag)).join("");
      if (/i.*U|U.*i/.test(this.flags)) throw notSupported("the flags (?iU) in regular expressions");
      if (flags[3] === ")") return "";
    }
    const isAtomic = !flags && this.take(/\?>/y) !== null;
    const special = flags || isAtomic ? null : this.take(/\?<?[=!]|\?<[a-zA-Z][a-zA-Z\d]*>/y);
    const opening = flags || isAtomic ? "?:" : special ? this.onlyJavaScript(special[0]) : "";
    const body = this.alternatives();
    if (!this.take(/\)/y)) throw new SyntaxError("Unclosed group");
    this.flags = outerFlags;
    return isAtomic ? this.atomic(body) : `(${opening}${body})`;
  }

  private characterClass(): string {
    const negation = this.take(/\^/y) ? "^" : "";
    const operands = [""];
    do {
      if (this.isDone()) throw new SyntaxError("Unclosed character class");
      if (this.take(/&&/y)) operands.push(this.onlyJavaScript(""));
      else operands[operands.length - 1] += this.classMember();
    } while (!this.take(/\]/y));
    const members = operands.length > 1 ? operands.map((operand) => `[${operand}]`).join("&&") : operands[0];
    // Node 20 forgets the `^` of a class in a repeated group, so JavaScript gets a subtraction.
    return negation && !this.forRe2 ? `[\\p{Any}--[${members}]]` : `[${negation}${members}]`;
  }

  private classMember(): string {
    if (this.skipComments()) return "";
    if (this.take(/\[/y)) return this.onlyJavaScript(this.characterClass());
    const set = this.namedSet();
    if (set) return set;
    const first = this.character();
    const last = this.take(/-(?![[\]])/y) ? this.character() : first;
    if (last < first) throw new SyntaxError("Illegal character range");
    return this.spell(this.cased([first, last]));
  }

  /** The members of a set such as `\d` or `\p{Alpha}`, as they stand inside brackets. */
  private namedSet(): string | undefined {
    const match = this.take(/\\([dwshv])|\\(p)(?:\{([^}]*)\}|(\w))/iy);
    if (!match) return undefined;
    const [letter, name] = [match[1] ?? match[2], match[3] ?? match[4]];
    if (this.flags.includes("U")) {
      if (POSIX_SETS.has(name)) throw notSupported(`\\p{${name}} with the flag (?U)`);
      const wide = UNICODE_SHORTHANDS.get(letter.toLowerCase());
      if (wide) return this.onlyJavaScript(`[${letter === letter.toUpperCase() ? "^" : ""}${wide}]`);
    }
    const members = name === undefined ? SHORTHANDS.get(letter.toLowerCase()) : POSIX_SETS.get(name);
    if (members && letter === letter.toUpperCase()) return this.spell(complement(members));
    if (members) return this.spell(members.flatMap((range) => this.cased(range)));
    const property = unicodeProperty(name, this.flags.includes("i"));
    if (!property) throw notSupported(`\\p{${name}} in regular expressions`);
    return this.onlyJavaScript(`\\${letter}{${property}}`);
  }

  private character(): number {
    const pair = this.take(/\\u([dD][89abAB][\da-fA-F]{2})\\u([dD][c-fC-F][\da-fA-F]{2})/y);
    if (pair) return String.fromCharCode(parseInt(pair[1], 16), parseInt(pair[2], 16)).codePointAt(0) ?? 0;
    const hex = this.take(/\\x([\da-fA-F]{2})|\\u([\da-fA-F]{4})|\\x\{([\da-fA-F]{1,6})\}/y);
    if (hex) return parseInt(hex[1] ?? hex[2] ?? hex[3], 16);
    const octal = this.take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (octal) return parseInt(octal[1], 8);
    const control = this.take(/\\([tnfrae])/y);
    if (control) return CONTROLS.get(control[1]) ?? 0;
    if (this.take(/\\[GXNQc]/y))
      throw notSupported(`${this.pattern.slice(this.at - 2, this.at)} here in a regular expression`);
    const plain = this.take(/\\([^a-zA-Z\d])|([^\\])/uy);
    if (!plain) throw new SyntaxError("Illegal/unsupported escape sequence");
    return (plain[1] ?? plain[2]).codePointAt(0) ?? 0;
  }

  private cased(range: Range): Range[] {
    return this.flags.includes("i") ? inBothCases(range) : [range];
  }

  private literal(code: number): string {
    const members = this.cased([code, code]);
    return members.length > 1 ? `[${this.spell(members)}]` : this.spell(members);
  }

  private spell(members: Range[]): string {
    const one = (code: number): string => {
      const character = String.fromCodePoint(code);
      return /[a-zA-Z\d]/.test(character) ? character : `\\${this.forRe2 ? "x" : "u"}{${code.toString(16)}}`;
    };
    return members.map(([first, last]) => (first === last ? one(first) : `${one(first)}-${one(last)}`)).join("");
  }
}
