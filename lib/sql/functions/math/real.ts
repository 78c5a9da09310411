/** Functions of real numbers. Where DuckDB fails outside a function's domain, Java gives NaN and Spark's logarithms null. */
import { DOUBLE } from "../../types/data-type";
import { family, labelledAs, type Rule } from "../declare/define";
import { ANSI_INTERVAL } from "../declare/expected";
import { inJavaScript } from "../declare/javascript";
import { asDouble, NAN, when } from "../declare/sql";
import { cubeRoot, hypotenuse, power } from "./powers";
import { cosine, sine, tangent } from "./trigonometry";

const define = family("math");

const upperCased: Rule["label"] = (labels, { name }) => labelledAs(name.toUpperCase())(labels);

const real = (sql: (x: string) => string, label = upperCased): Rule => ({
  takesAnyValue: true,
  takes: [DOUBLE],
  returns: DOUBLE,
  nullable: true,
  label,
  sql: ([x]) => sql(x),
});

const asCalled: Rule["label"] = (labels, { name }) => labelledAs(name)(labels);

/** JavaScript engines and Java share the algorithms of `Math.exp`, `Math.log` and their kin, and so the last digit. */
const scripted = (body: (x: number) => number | null): ((x: string) => string) =>
  inJavaScript(["double"], "double", body);

const withinOne = (name: string): Rule => real((x) => when(`abs(${x}) > 1`, NAN, `${name}(${x})`));
const logarithm = (body: (x: number) => number, limit = 0): ((x: string) => string) =>
  scripted((x) => (x <= limit ? null : body(x)));
const ln = logarithm(Math.log);

/** V8 departs from the shared algorithm at 1, where Java's result is one step above `Math.E`. */
const exp = (x: number): number => (x === 1 ? Math.E + 2 * Number.EPSILON : Math.exp(x));
const cosh = (x: number): number => (Math.abs(x) === 1 ? 0.5 * exp(1) + 0.5 / exp(1) : Math.cosh(x));

/** V8 gives the input itself below a larger bound than Java's. */
function tanh(x: number): number {
  if (Math.abs(x) < 2 ** -55 || !(Math.abs(x) < 1)) return Math.tanh(x);
  const change = Math.expm1(-2 * Math.abs(x));
  return (Math.sign(x) * -change) / (change + 2);
}

const ofPair = (body: (a: number, b: number) => number): ((a: string, b: string) => string) =>
  inJavaScript(["double", "double"], "double", body);

const constant = (value: number): Rule => ({ returns: DOUBLE, label: upperCased, sql: () => asDouble(`'${value}'`) });

const binary = (sql: (a: string, b: string) => string): Rule => ({
  takesAnyValue: true,
  takes: [DOUBLE],
  returns: DOUBLE,
  label: upperCased,
  sql: ([a, b]) => sql(a, b),
});

const anyPower = ofPair(power);
const raised = (a: string, b: string): string => when(`${b} = 2`, `${a} * ${a}`, anyPower(a, b));

const asinh = (x: number): number => {
  const size = Math.abs(x);
  return size >= 1e154 ? Math.sign(x) * (Math.log(size) + Math.LN2) : Math.log(x + Math.sqrt(x * x + 1));
};

function acosh(x: number): number {
  if (x < 1) return NaN;
  return x >= 1e154 ? Math.log(x) + Math.LN2 : Math.log(x + Math.sqrt(x * x - 1));
}

const signum = (label: Rule["label"]): Rule => ({
  ...real((x) => when(`isnan(${x}) OR ${x} = 0`, asDouble(x), asDouble(`sign(${x})`)), label),
  takes: [[DOUBLE, ANSI_INTERVAL]],
});

export const REAL_FUNCTIONS = [
  define("e()", "Euler's number.", constant(Math.E)),
  define("pi()", "The number π.", constant(Math.PI)),
  define(
    "sqrt(col)",
    "The square root; NaN below zero.",
    real((x) => when(`${x} < 0`, NAN, `sqrt(${x})`)),
  ),
  define("cbrt(col)", "The cube root.", real(scripted(cubeRoot))),
  define("exp(col)", "e to the given power.", real(scripted(exp))),
  define("expm1(col)", "e to the given power, minus 1.", real(scripted(Math.expm1))),
  define("pow(col1, col2)", "The first number to the power of the second.", { ...binary(raised), label: asCalled }),
  define("power(col1, col2)", "The first number to the power of the second.", binary(raised)),
  define("ln(col)", "The natural logarithm; null at or below zero.", real(ln, asCalled)),
  define("log(arg1, arg2?)", "The logarithm of the last argument, to the base before it or to e.", {
    ...real(ln),
    label: (labels) => `LOG(${labels.length > 1 ? labels[0] : "E()"}, ${labels.at(-1)})`,
    sql: ([first, second]) => (second ? `(${ln(second)} / ${ln(first)})` : ln(first)),
  }),
  define("log10(col)", "The logarithm to base 10.", real(logarithm(Math.log10))),
  define("log2(col)", "The logarithm to base 2.", real(logarithm((x) => Math.log(x) / Math.LN2))),
  define("log1p(col)", "The natural logarithm of 1 plus the value.", real(logarithm(Math.log1p, -1))),
  define("sin(col)", "The sine of an angle in radians.", real(scripted(sine))),
  define("cos(col)", "The cosine of an angle in radians.", real(scripted(cosine))),
  define("tan(col)", "The tangent of an angle in radians.", real(scripted(tangent))),
  define("cot(col)", "The cotangent of an angle in radians.", real(scripted((x) => 1 / tangent(x)))),
  define("sec(col)", "The secant of an angle in radians.", real(scripted((x) => 1 / cosine(x)))),
  define("csc(col)", "The cosecant of an angle in radians.", real(scripted((x) => 1 / sine(x)))),
  define("asin(col)", "The inverse sine, in radians.", withinOne("asin")),
  define("acos(col)", "The inverse cosine, in radians.", withinOne("acos")),
  define(
    "atan(col)",
    "The inverse tangent, in radians.",
    real((x) => `atan(${x})`),
  ),
  define(
    "atan2(col1, col2)",
    "The angle of the point (col2, col1), in radians.",
    binary((y, x) => `atan2(${y} + 0, ${x} + 0)`),
  ),
  define("sinh(col)", "The hyperbolic sine.", real(scripted(Math.sinh))),
  define("cosh(col)", "The hyperbolic cosine.", real(scripted(cosh))),
  define("tanh(col)", "The hyperbolic tangent.", real(scripted(tanh))),
  define("asinh(col)", "The inverse hyperbolic sine.", real(scripted(asinh))),
  define("acosh(col)", "The inverse hyperbolic cosine.", real(scripted(acosh))),
  define(
    "atanh(col)",
    "The inverse hyperbolic tangent.",
    real(scripted((x) => 0.5 * (Math.log1p(x) - Math.log1p(-x)))),
  ),
  define("hypot(col1, col2)", "The length of the vector (col1, col2).", binary(ofPair(hypotenuse))),
  define(
    "degrees(col)",
    "Radians as degrees.",
    real((x) => `(${x} * 57.29577951308232e0)`),
  ),
  define(
    "radians(col)",
    "Degrees as radians.",
    real((x) => `(${x} * 0.017453292519943295e0)`),
  ),
  define("signum(col)", "-1.0, 0.0 or 1.0, by the sign of the value.", signum(upperCased)),
  define("sign(col)", "-1.0, 0.0 or 1.0, by the sign of the value.", signum(asCalled)),
];
