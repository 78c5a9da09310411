/** Functions of real numbers. Where DuckDB fails outside a function's domain, Java gives NaN and Spark's logarithms null. */
import { DOUBLE } from "../../types/data-type";
import { family, labelledAs, type Rule } from "../declare/define";
import { inJavaScript } from "../declare/javascript";
import { asDouble, NAN, when } from "../declare/sql";

const define = family("math");

const upperCased: Rule["label"] = (labels, { name }) => labelledAs(name.toUpperCase())(labels);

const real = (sql: (x: string) => string, label = upperCased): Rule => ({
  takes: [DOUBLE],
  returns: DOUBLE,
  nullable: true,
  label,
  sql: ([x]) => sql(x),
});

const asCalled: Rule["label"] = (labels, { name }) => labelledAs(name)(labels);

/** JavaScript engines and Java share these algorithms, so the last digit agrees too. */
const scripted = (body: (x: number) => number): ((x: string) => string) => inJavaScript(["double"], "double", body);

const periodic = (formula: (x: string) => string): Rule => real((x) => when(`isinf(${x})`, NAN, formula(x)));
const withinOne = (name: string): Rule => real((x) => when(`abs(${x}) > 1`, NAN, `${name}(${x})`));
const ln = (x: string): string => when(`${x} > 0`, `ln(${x})`);

const log1p = scripted(Math.log1p);
const hypot = inJavaScript(["double", "double"], "double", (a, b) => {
  const plain = Math.sqrt(a * a + b * b);
  return plain > 1e-150 && plain < 1e150 ? plain : Math.hypot(a, b);
});

const constant = (value: number): Rule => ({ returns: DOUBLE, label: upperCased, sql: () => asDouble(`'${value}'`) });

const binary = (sql: (a: string, b: string) => string): Rule => ({
  takes: [DOUBLE],
  returns: DOUBLE,
  label: upperCased,
  sql: ([a, b]) => sql(a, b),
});

const power = (a: string, b: string): string => when(`abs(${a}) = 1 AND NOT isfinite(${b})`, NAN, `pow(${a}, ${b})`);
const asinh = (x: number): number => {
  const size = Math.abs(x);
  return size >= 1e154 ? Math.sign(x) * (Math.log(size) + Math.LN2) : Math.log(x + Math.sqrt(x * x + 1));
};

export const REAL_FUNCTIONS = [
  define("e()", "Euler's number.", constant(Math.E)),
  define("pi()", "The number π.", constant(Math.PI)),
  define(
    "sqrt(col)",
    "The square root; NaN below zero.",
    real((x) => when(`${x} < 0`, NAN, `sqrt(${x})`)),
  ),
  define("cbrt(col)", "The cube root.", real(scripted(Math.cbrt))),
  define(
    "exp(col)",
    "e to the given power.",
    real((x) => `exp(${x})`),
  ),
  define("expm1(col)", "e to the given power, minus 1.", real(scripted(Math.expm1))),
  define("pow(col1, col2)", "The first number to the power of the second.", { ...binary(power), label: asCalled }),
  define("power(col1, col2)", "The first number to the power of the second.", binary(power)),
  define("ln(col)", "The natural logarithm; null at or below zero.", real(ln, asCalled)),
  define("log(arg1, arg2?)", "The logarithm of the last argument, to the base before it or to e.", {
    ...real(ln),
    label: (labels) => `LOG(${labels.length > 1 ? labels[0] : "E()"}, ${labels.at(-1)})`,
    sql: ([first, second]) => (second ? `(${ln(second)} / ${ln(first)})` : ln(first)),
  }),
  define(
    "log10(col)",
    "The logarithm to base 10.",
    real((x) => when(`${x} > 0`, `log10(${x})`)),
  ),
  define(
    "log2(col)",
    "The logarithm to base 2.",
    real((x) => `(${ln(x)} / ln(${asDouble("2")}))`),
  ),
  define(
    "log1p(col)",
    "The natural logarithm of 1 plus the value.",
    real((x) => when(`${x} > -1`, log1p(x))),
  ),
  define(
    "sin(col)",
    "The sine of an angle in radians.",
    periodic((x) => `sin(${x})`),
  ),
  define(
    "cos(col)",
    "The cosine of an angle in radians.",
    periodic((x) => `cos(${x})`),
  ),
  define(
    "tan(col)",
    "The tangent of an angle in radians.",
    periodic((x) => `tan(${x})`),
  ),
  define(
    "cot(col)",
    "The cotangent of an angle in radians.",
    periodic((x) => `1 / tan(${x})`),
  ),
  define(
    "sec(col)",
    "The secant of an angle in radians.",
    periodic((x) => `1 / cos(${x})`),
  ),
  define(
    "csc(col)",
    "The cosecant of an angle in radians.",
    periodic((x) => `1 / sin(${x})`),
  ),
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
  define("cosh(col)", "The hyperbolic cosine.", real(scripted(Math.cosh))),
  define("tanh(col)", "The hyperbolic tangent.", real(scripted(Math.tanh))),
  define("asinh(col)", "The inverse hyperbolic sine.", real(scripted(asinh))),
  define("acosh(col)", "The inverse hyperbolic cosine.", real(scripted((x) => Math.log(x + Math.sqrt(x * x - 1))))),
  define(
    "atanh(col)",
    "The inverse hyperbolic tangent.",
    real(scripted((x) => 0.5 * (Math.log1p(x) - Math.log1p(-x)))),
  ),
  define("hypot(col1, col2)", "The length of the vector (col1, col2).", binary(hypot)),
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
  define("signum(col)", "-1.0, 0.0 or 1.0, by the sign of the value.", real(signum)),
  define("sign(col)", "-1.0, 0.0 or 1.0, by the sign of the value.", real(signum, asCalled)),
];

function signum(x: string): string {
  return when(`isnan(${x}) OR ${x} = 0`, x, asDouble(`sign(${x})`));
}
