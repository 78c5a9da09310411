/**
 * The grammar is a chain of classes, one for each topic: base, names, types, operators, primaries,
 * calls, relations, queries, pipes, tables, definitions, changes, variables, statements. Each choice is a
 * Chevrotain rule that looks at its alternatives' opening words only, and the sequences between choices
 * are plain methods. So nothing backtracks, and there is little to analyze at start-up.
 */
import { EmbeddedActionsParser, EOF, tokenMatcher, type IOrAlt, type IToken, type TokenType } from "chevrotain";
import { notSupported, SparkError, type Position } from "@/lib/common/errors";
import { LIMITS } from "@/lib/common/limits";
import type { Expression } from "../../plan/expression";
import { parseError, tooDeep } from "../errors";
import { endOf, keyword, positionOf, tokenize, VOCABULARY } from "../lexer";

export interface Parameters {
  named?: Record<string, Expression>;
  positional?: Expression[];
  /** Set when some arguments of EXECUTE IMMEDIATE have no name, so that `:name` cannot be used. */
  hasUnnamed?: boolean;
}

export interface Bindings extends Parameters {
  /** The text of an IDENTIFIER whose argument only the session can evaluate. */
  evaluateName?(argument: Expression): string;
  /** Python has classes for CHAR and VARCHAR, so for it a string type gets a `sizedType`, such as `char(2)`. */
  keepsSizes?: boolean;
}

const phrases = new Map<string, string[]>();

function wordsOf(phrase: string): string[] {
  const words = phrases.get(phrase) ?? phrase.split(" ");
  phrases.set(phrase, words);
  return words;
}

export abstract class BaseGrammar extends EmbeddedActionsParser {
  protected source = "";
  protected parameters: Bindings = {};
  protected positionalsUsed = 0;
  protected parameterMarks = new Set<"?" | ":">();
  private closers = new Map<number, number>();
  private consumed = 0;
  private depth = 0;

  constructor() {
    super(VOCABULARY, { maxLookahead: 1, skipValidations: true });
  }

  private root = this.RULE("root", (read: () => void) => this.ACTION(read));

  /** Reads all of `source` with `read`. */
  parse<T>(source: string, parameters: Bindings, read: () => T): T {
    const { tokens, closers } = tokenize(source);
    Object.assign(this, { source, parameters, closers, positionalsUsed: 0, consumed: 0, depth: 0 });
    this.parameterMarks.clear();
    this.input = tokens;
    const results: T[] = [];
    this.root(() => {
      const result = read();
      if (!this.atEnd()) this.fail(this.atEnd(2) ? `: extra input '${this.LA(1).image}'` : "");
      results.push(result);
    });
    return results.length > 0 ? results[0] : this.fail("", this.errors[0].token);
  }

  /** A rule that takes the first alternative whose opening fits. */
  protected choice<T, Args extends unknown[] = []>(
    name: string,
    alternatives: (...args: Args) => IOrAlt<T>[],
  ): (...args: Args) => T {
    // Chevrotain keeps a rule in the property of its name, which must not be the one that holds this function.
    const rule = this.RULE(`${name}Rule`, (...args: Args) => this.OR<T>(alternatives(...args)));
    return (...args) => this.SUBRULE(rule, { ARGS: args });
  }

  /** The alternative that opens with `phrase`. `rest` reads what follows it. */
  protected on<T>(phrase: string, rest: () => T, when?: () => boolean): IOrAlt<T> {
    const [first, ...others] = wordsOf(phrase);
    return {
      GATE: () => this.at(phrase) && (when?.() ?? true),
      ALT: () => {
        this.CONSUME(keyword(first));
        return this.ACTION(() => {
          this.consumed++;
          others.forEach(() => this.next());
          return rest();
        });
      },
    };
  }

  protected otherwise<T>(rest: () => T): IOrAlt<T> {
    return { ALT: () => this.ACTION(rest) };
  }

  /** The alternative for valid syntax that the lab lacks. */
  protected lacking<T>(phrase: string, feature = phrase, advice?: string): IOrAlt<T> {
    return this.on(phrase, () => this.refuse(feature, advice));
  }

  /** The upper-case text of the word or sign `distance` tokens ahead, or "" for any other token. */
  protected peek(distance = 1): string {
    return this.LA(distance).payload ?? "";
  }

  protected at(phrase: string, distance = 1): boolean {
    return wordsOf(phrase).every((word, i) => this.LA(distance + i).payload === word);
  }

  protected atToken(type: TokenType, distance = 1): boolean {
    return tokenMatcher(this.LA(distance), type);
  }

  protected atEnd(distance = 1): boolean {
    return this.LA(distance).tokenType === EOF;
  }

  protected atStatementEnd(distance = 1): boolean {
    return this.atEnd(distance) || this.at(";", distance);
  }

  /** Whether the token `distance` ahead touches the one before it. */
  protected isJoined(distance: number): boolean {
    return endOf(this.LA(distance - 1)) === this.LA(distance).startOffset;
  }

  /** How far ahead the token after the `)` is, for the `(` that is `distance` ahead. */
  protected pastCloser(distance: number): number {
    return (this.closers.get(this.consumed + distance - 1) ?? this.input.length) - this.consumed + 2;
  }

  /** How often `word` stands directly inside the parentheses that open `distance` ahead. */
  protected countInside(word: string, distance: number): number {
    const closer = this.pastCloser(distance) - 1;
    let count = 0;
    for (let at = distance + 1; at < closer; at = this.at("(", at) ? this.pastCloser(at) : at + 1) {
      if (this.at(word, at)) count++;
    }
    return count;
  }

  protected next(type: TokenType = this.LA(1).tokenType): IToken {
    if (this.atEnd() || !this.atToken(type)) this.fail();
    const token = this.CONSUME(this.LA(1).tokenType);
    this.consumed++;
    return token;
  }

  protected accept(phrase: string): boolean {
    if (!this.at(phrase)) return false;
    wordsOf(phrase).forEach(() => this.next());
    return true;
  }

  protected acceptAny<Phrase extends string>(...options: Phrase[]): Phrase | undefined {
    return options.find((phrase) => this.accept(phrase));
  }

  protected expect(phrase: string): void {
    for (const word of wordsOf(phrase)) {
      if (!this.accept(word)) this.fail(word === ")" && this.atEnd() ? ": missing ')'" : "");
    }
  }

  /** An optional clause. */
  protected after<T>(phrase: string, read: () => T): T | undefined {
    return this.accept(phrase) ? read() : undefined;
  }

  protected required<T>(phrase: string, read: () => T): T {
    this.expect(phrase);
    return read();
  }

  protected list<T>(read: () => T, separator = ","): T[] {
    const items = [read()];
    while (this.accept(separator)) items.push(read());
    return items;
  }

  protected inParentheses<T>(read: () => T): T {
    const inside = this.required("(", read);
    this.expect(")");
    return inside;
  }

  protected listInParentheses<T>(read: () => T, { mayBeEmpty = false } = {}): T[] {
    return this.inParentheses(() => (mayBeEmpty && this.at(")") ? [] : this.list(read)));
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > LIMITS.sqlDepth) throw tooDeep();
    const result = read();
    this.depth--;
    return result;
  }

  protected position(): Position {
    return positionOf(this.LA(1), this.source);
  }

  /** Gives the node, or an error in reading it, the place where it starts. */
  protected placed<T extends { position?: Position }>(read: () => T): T {
    const position = this.position();
    try {
      const node = read();
      node.position ??= position;
      return node;
    } catch (error) {
      throw error instanceof SparkError ? error.at(position) : error;
    }
  }

  /** What `read` gives, and the SQL that it read. */
  protected withText<T>(read: () => T): [T, string] {
    const first = this.LA(1);
    const result = read();
    return [result, first === this.LA(1) ? "" : this.source.slice(first.startOffset, endOf(this.LA(0)))];
  }

  protected fail(hint = "", token = this.LA(1)): never {
    const near = token.tokenType === EOF ? "end of input" : `'${token.image}'`;
    throw parseError(
      "PARSE_SYNTAX_ERROR",
      `Syntax error at or near ${near}${hint}.`,
      "42601",
      positionOf(token, this.source),
    );
  }

  protected refuse(feature: string, advice?: string): never {
    throw notSupported(feature, advice).at(this.position());
  }
}
