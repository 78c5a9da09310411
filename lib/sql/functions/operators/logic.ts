import { BOOLEAN, INT, isIntegral, LONG, type DataType } from "../../types/data-type";
import { bitsOf, wrapped } from "../cast/numbers";
import { family, firstType, type Rule } from "../declare/define";
import { ANY, INTEGRAL, exactly } from "../declare/expected";
import { asHuge, asLong, typed } from "../declare/sql";
import { infix, operandType } from "./operands";

const operator = family("operator");
const conditional = family("conditional");
const math = family("math");

const connective = (word: string): Rule => ({
  takesAnyValue: true,
  sqlOnly: true,
  label: infix(word),
  form: (call) => {
    operandType(call, ({ kind }) => kind === "boolean", '"BOOLEAN"', BOOLEAN);
    return { inputs: [BOOLEAN, BOOLEAN], returns: BOOLEAN, stopsAtNull: [], sql: infix(word) };
  },
});

const nullTest = (words: string): Rule => ({
  takesAnyValue: true,
  takes: [ANY],
  returns: BOOLEAN,
  nullable: false,
  label: ([value]) => `(${value} ${words})`,
  sql: ([value]) => `(${value} ${words})`,
});

const bitwise = (symbol: string, sql = infix(symbol)): Rule => ({
  takesAnyValue: true,
  sqlOnly: true,
  label: infix(symbol),
  form: (call) => {
    const type = operandType(call, isIntegral, '"INTEGRAL"', INT);
    return { inputs: [type, type], returns: type, sql };
  },
});

const unsigned = (sql: string, type: DataType): string => `(${asHuge(sql)} & ${2n ** BigInt(bitsOf(type)) - 1n})`;

/** Java uses only as many bits of the distance as the type has places. */
const shift = (move: (value: string, distance: string, type: DataType) => string): Rule => ({
  takes: [[INT, LONG], INT],
  returns: firstType,
  sql: ([value, distance], { type }) => wrapped(move(value, `(${distance} & ${bitsOf(type) - 1})`, type), type),
});

const SHIFT_LEFT = shift((value, distance) => `${asHuge(value)} * (${asHuge("1")} << ${distance})`);
const SHIFT_RIGHT = shift((value, distance) => `${value} >> ${distance}`);
const SHIFT_UNSIGNED = shift((value, distance, type) => `${unsigned(value, type)} >> ${distance}`);

const asOperator = (symbol: string, rule: Rule): Rule => ({ ...rule, sqlOnly: true, label: infix(symbol) });

export const LOGIC_FUNCTIONS = [
  operator("and(left, right)", "True when both sides are.", connective("AND")),
  operator("or(left, right)", "True when either side is.", connective("OR")),
  operator("not(col)", "The opposite truth value; null stays null.", {
    takesAnyValue: true,
    aliases: ["!"],
    sqlOnly: true,
    takes: [BOOLEAN],
    returns: BOOLEAN,
    label: ([value]) => `(NOT ${value})`,
    sql: ([value]) => `(NOT ${value})`,
  }),
  conditional("isnull(col)", "Whether the value is null.", nullTest("IS NULL")),
  conditional("isnotnull(col)", "Whether the value is not null.", nullTest("IS NOT NULL")),
  operator("&(left, right)", "Bitwise AND.", bitwise("&")),
  operator("|(left, right)", "Bitwise OR.", bitwise("|")),
  operator(
    "^(left, right)",
    "Bitwise exclusive OR.",
    bitwise("^", ([a, b]) => `xor(${a}, ${b})`),
  ),
  operator("~(col)", "Flips every bit.", {
    sqlOnly: true,
    takes: [INTEGRAL],
    returns: firstType,
    label: ([value]) => `~${value}`,
    sql: ([value]) => `(~ ${value})`,
  }),
  operator("<<(col, numBits)", "Shifts bits to the left.", asOperator("<<", SHIFT_LEFT)),
  operator(">>(col, numBits)", "Shifts bits to the right, keeping the sign.", asOperator(">>", SHIFT_RIGHT)),
  operator(">>>(col, numBits)", "Shifts bits to the right, filling with zeros.", asOperator(">>>", SHIFT_UNSIGNED)),
  math("shiftleft(col, 'numBits)", "Shifts bits to the left.", SHIFT_LEFT),
  math("shiftright(col, 'numBits)", "Shifts bits to the right, keeping the sign.", SHIFT_RIGHT),
  math("shiftrightunsigned(col, 'numBits)", "Shifts bits to the right, filling with zeros.", SHIFT_UNSIGNED),
  math("bit_count(col)", "How many bits are set.", {
    takes: [[INTEGRAL, exactly(BOOLEAN)]],
    returns: INT,
    sql: ([value]) => typed(`bit_count(${asLong(value)})`, INT),
  }),
];
