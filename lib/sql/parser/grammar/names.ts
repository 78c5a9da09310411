/** Names, strings, parameters and option lists. */
import { sparkError } from "@/lib/common/errors";
import type { Expression } from "../../plan/expression";
import type { Options } from "../../plan/relation";
import { lookUp } from "../../session";
import { parseError } from "../errors";
import { Backquoted, Numeral, Text, Word } from "../lexer";
import { unquoteText } from "../literals";
import { BaseGrammar } from "./base";

/** The text of a constant made of strings, as IDENTIFIER takes. */
function constantText(expression: Expression): string | undefined {
  if (expression.kind === "literal")
    return expression.type.kind === "string" ? expression.value?.toString() : undefined;
  if (expression.kind !== "call" || expression.name !== "concat") return undefined;
  const pieces = expression.args.map(constantText);
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

export abstract class NameGrammar extends BaseGrammar {
  abstract expression(): Expression;
  /** Parses a name held in a string, leaving this parse where it is. */
  protected abstract nameInText(text: string): string[];

  protected atIdentifier(distance = 1): boolean {
    return this.atToken(Word, distance) || this.atToken(Backquoted, distance);
  }

  protected identifier(): string {
    if (this.atToken(Backquoted)) return this.next().image.slice(1, -1).replaceAll("``", "`");
    const { image } = this.next(Word);
    return /\W/.test(image) ? this.failUnquoted(image) : image;
  }

  /** An identifier where `-` cannot be a minus, so `my-table` is a name that lacks its backquotes. */
  protected strictIdentifier(): string {
    let name = this.identifier();
    if (!this.at("-") || !this.atIdentifier(2)) return name;
    while (this.accept("-")) name += `-${this.next().image}`;
    return this.failUnquoted(name);
  }

  private failUnquoted(name: string): never {
    throw parseError(
      "INVALID_IDENTIFIER",
      `The unquoted identifier ${name} is invalid and must be back quoted as: \`${name}\`.\nUnquoted identifiers can only contain ASCII letters ('a' - 'z', 'A' - 'Z'), digits ('0' - '9'), and underbar ('_').\nUnquoted identifiers must also not start with a digit.\nDifferent data sources and meta stores may impose additional restrictions on valid identifiers.`,
      "42602",
      this.position(),
    );
  }

  name(): string[] {
    return this.list(() => (this.at("IDENTIFIER (") ? this.identifierClause() : [this.strictIdentifier()]), ".").flat();
  }

  protected identifierList(): string[] {
    return this.listInParentheses(() => this.strictIdentifier());
  }

  protected identifierClause(): string[] {
    this.expect("IDENTIFIER");
    const argument = this.inParentheses(() => this.expression());
    const text = constantText(argument) ?? this.parameters.evaluateName?.(argument);
    if (text === undefined) this.refuse("IDENTIFIER of a computed name in this place");
    return this.nameInText(text);
  }

  protected atParameter(): boolean {
    return this.at("?") || (this.at(":") && this.atIdentifier(2));
  }

  protected parameter(): Expression {
    const position = this.position();
    const isPositional = this.accept("?");
    const name = isPositional ? `_${this.LA(0).startOffset}` : this.required(":", () => this.identifier());
    this.parameterMarks.add(isPositional ? "?" : ":");
    if (this.parameterMarks.size > 1) {
      const text = "Parameterized query must either use positional, or named parameters, but not both.";
      throw sparkError("INVALID_QUERY_MIXED_QUERY_PARAMETERS", text, { sqlState: "42613", position });
    }
    const { positional = [], named = {}, hasUnnamed } = this.parameters;
    if (hasUnnamed && !isPositional) {
      throw sparkError(
        "ALL_PARAMETERS_MUST_BE_NAMED",
        "Using name parameterized queries requires all parameters to be named.",
        { sqlState: "07001", position },
      );
    }
    const value = isPositional ? positional.at(this.positionalsUsed++) : lookUp(named, name);
    if (value) return { ...value };
    throw sparkError(
      "UNBOUND_SQL_PARAMETER",
      `Found the unbound parameter: ${name}. Please, fix \`args\` and provide a mapping of the parameter to either a SQL literal or collection constructor functions such as \`map()\`, \`array()\`, \`struct()\`.`,
      { sqlState: "42P02", position },
    );
  }

  /** Adjacent strings join. A parameter may stand for one. */
  protected text(): string {
    if (this.atParameter()) return constantText(this.parameter()) ?? this.fail();
    let text = unquoteText(this.next(Text).image);
    while (this.atToken(Text)) text += unquoteText(this.next().image);
    return text;
  }

  protected number(): number {
    if (this.atParameter()) {
      const value = this.parameter();
      return value.kind === "literal" && /^\d+$/.test(String(value.value)) ? Number(value.value) : this.fail();
    }
    if (!this.atToken(Numeral) || Number.isNaN(Number(this.LA(1).image))) this.fail();
    return Number(this.next().image);
  }

  protected integer(): number {
    if (this.atToken(Numeral) && !/^\d+$/.test(this.LA(1).image)) this.fail();
    return this.number();
  }

  protected optionKey(): string {
    return this.atToken(Text) ? unquoteText(this.next().image) : this.list(() => this.identifier(), ".").join(".");
  }

  private optionValue(): string {
    if (this.at("TRUE") || this.at("FALSE")) return this.next().image.toLowerCase();
    const sign = this.acceptAny("-") ?? "";
    return sign || this.atToken(Numeral) ? sign + this.next(Numeral).image : this.text();
  }

  /** `('key' = 'value', other.key 1)`. A key may stand alone where there is an `implied` value. */
  protected options(implied?: string): Options {
    const seen = new Set<string>();
    const entry = (): [string, string] => {
      const key = this.optionKey();
      if (seen.has(key))
        throw parseError("DUPLICATE_KEY", `Found duplicate keys \`${key}\`.`, "23505", this.position());
      seen.add(key);
      if (implied && (this.at(",") || this.at(")"))) return [key, implied];
      this.acceptAny("=", "==");
      return [key, this.optionValue()];
    };
    return Object.fromEntries(this.listInParentheses(entry, { mayBeEmpty: true }));
  }
}
