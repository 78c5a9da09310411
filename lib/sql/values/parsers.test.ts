import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SparkError } from "@/lib/common/errors";
import type { DataType } from "../types/data-type";
import { toCivilDate, toEpochDays } from "./calendar";
import { compileDatePattern } from "./date-pattern";
import { formatDate, formatTimestamp, parseDateText, parseTimestampText } from "./datetime";
import { parseInterval } from "./interval";
import { DAY_TIME_UNITS, MICROS_PER } from "./interval-text";
import { formatDouble, formatFloat, parseBooleanText, parseDoubleText, parseIntegerText } from "./number-text";
import { valueToText } from "./text";
import { findTimeZone, offsetOfLocalTime } from "./time-zone";

const check = (property) => fc.assert(property, { seed: 41, numRuns: 400 });
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((each) => each.join(""));

const days = fc.integer({ min: -100_000_000, max: 100_000_000 });
const micros = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });

describe("what is written reads back as the same value", () => {
  test("dates, which also agree with the calendar of JavaScript", () => {
    check(
      fc.property(days, (day) => {
        const [date, civil] = [new Date(day * 86_400_000), toCivilDate(day)];
        expect(civil).toEqual({ year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() });
        expect(parseDateText(formatDate(day))).toBe(day);
      }),
    );
  });

  test("timestamps", () => {
    check(fc.property(micros, (value) => parseTimestampText(formatTimestamp(value)) === value));
  });

  test.each(["yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", "d MMMM y h:m:s.SSSSSS a", "yyyy DDD k mmss.SSSSSSSSS[ z]"])(
    "timestamps by the pattern %s",
    (pattern) => {
      const { format, parse } = compileDatePattern(pattern);
      check(fc.property(micros, (value) => parse(format(value)) === value));
    },
  );

  test("doubles, floats and integers", () => {
    check(fc.property(fc.double(), (value) => Object.is(parseDoubleText(formatDouble(value)), value)));
    check(fc.property(fc.float(), (value) => Object.is(Math.fround(parseDoubleText(formatFloat(value))!), value)));
    check(fc.property(micros, (value) => parseIntegerText(` ${value}\t`, 64) === value));
  });

  test("intervals", () => {
    const unit = fc.integer({ min: 0, max: 3 });
    check(
      fc.property(unit, unit, fc.integer({ min: -1e8, max: 1e8 }), (a, b, count) => {
        const [start, end] = [Math.min(a, b), Math.max(a, b)].map((i) => DAY_TIME_UNITS[i]);
        const type: DataType = { kind: "dayTimeInterval", start, end };
        const value = BigInt(count) * (end === "second" ? 1001n : MICROS_PER[end]);
        expect(parseInterval(valueToText(value, type, "cast"))).toEqual({ type, value });
      }),
    );
  });
});

describe("any text gives a value, nothing, or a Spark error", () => {
  const attempt = (read) => {
    try {
      read();
    } catch (error) {
      expect(error).toBeInstanceOf(SparkError);
    }
  };

  test("numbers, booleans and times", () => {
    const text = textOf(
      "2024",
      "9999999",
      "0",
      "12",
      "31",
      "-",
      "+",
      ".",
      ":",
      " ",
      "T",
      "Z",
      "e",
      "UTC",
      "0x",
      "p",
      "é",
    );
    check(
      fc.property(text, (each) => {
        expect(parseDateText(each) ?? 0).toSatisfy(Number.isSafeInteger);
        expect(parseTimestampText(each) ?? 0n).toSatisfy((value) => BigInt.asIntN(64, value) === value);
        expect(parseIntegerText(each, 8, true) ?? 0n).toSatisfy((value) => value >= -128n && value < 128n);
        expect(parseDoubleText(each) ?? 0).toBeTypeOf("number");
        expect(parseBooleanText(each) ?? false).toBeTypeOf("boolean");
      }),
    );
  });

  test("intervals", () => {
    const text = textOf("1", "99999999999999999999", "-", ".", " ", "'", ":", "day", "years", "second", " to ", "hour");
    check(fc.property(text, (each) => attempt(() => parseInterval(each))));
  });

  test("date patterns", () => {
    const pattern = textOf(..."yMdDHhmsSaEXzZVG'[]-(\\ ", "yyyy", "MMM");
    check(
      fc.property(pattern, micros, (each, value) =>
        attempt(() => compileDatePattern(each).parse(compileDatePattern(each).format(value))),
      ),
    );
  });
});

test("a wall-clock time in a gap or an overlap takes the earlier offset", () => {
  const newYork = findTimeZone("America/New_York")!;
  const hoursAt = (month, day, hour) =>
    offsetOfLocalTime(newYork, toEpochDays(2024, month, day) * 86_400 + hour * 3600) / 3600;
  expect([1.5, 2.5, 3.5].map((hour) => hoursAt(3, 10, hour))).toEqual([-5, -5, -4]);
  expect([0.5, 1.5, 2.5].map((hour) => hoursAt(11, 3, hour))).toEqual([-4, -4, -5]);
});

test("show and CAST differ in nulls and bytes", () => {
  const type: DataType = { kind: "array", element: { kind: "binary" }, containsNull: true };
  const value = [Uint8Array.of(97, 10), null];
  expect(valueToText(value, type, "show")).toBe("[[61 0A], NULL]");
  expect(valueToText(value, type, "cast")).toBe("[a\n, null]");
});
