import { isDatetime, isInterval, widerTypeOf } from "../../types/coercion";
import { arrayOf, isIntegral, type DataType } from "../../types/data-type";
import { MICROS_PER_DAY } from "../../values/calendar";
import { commonType } from "../declare/arguments";
import { family, type Call, type Form } from "../declare/define";
import { message, mismatch, raise, shown } from "../declare/errors";
import { withinSizeLimit } from "../declare/sizes";
import { anyNull, asHuge, asInt, asLong, choose, fieldOf, filterList, mapList, typed, when } from "../declare/sql";

/** Spark sizes a sequence by the shortest month, so the count is an upper bound when the step has months. */
const SHORTEST_MONTH = 28n * MICROS_PER_DAY;

/** The numbers of the steps from `start` to `stop`, from 0. */
function steps(start: string, stop: string, step: string): string {
  const count = `(${asHuge(stop)} - ${start}) // ${step}`;
  const text = message`Illegal sequence boundaries: ${shown(start)} to ${shown(stop)} by ${shown(step)}`;
  return choose(
    [
      [anyNull(start, stop, step), "NULL"],
      [`${start} = ${stop}`, "range(1)"],
      [`sign(${step}) <> sign(${asHuge(stop)} - ${start})`, raise("INVALID_ARGUMENT", text)],
    ],
    withinSizeLimit(count, `generate_series(0, ${asLong(count)})`),
  );
}

const unitStep = (start: string, stop: string): string => when(`${start} <= ${stop}`, "1", "-1");

function numbers(call: Call): Form {
  const type = commonType(call);
  return {
    inputs: call.types.map(() => type),
    returns: arrayOf(type, false),
    sql: ([start, stop, step = unitStep(start, stop)], { emit }) =>
      mapList(emit, steps(start, stop, step), (i) => typed(`${start} + ${i} * ${step}`, type)),
  };
}

function monthsAndMicros(step: string, type: DataType): [months: string, micros: string] {
  if (type.kind === "yearMonthInterval") return [step, "0"];
  if (type.kind === "dayTimeInterval") return ["0", step];
  return [fieldOf(step, 0), `(${fieldOf(step, 1)} * ${MICROS_PER_DAY} + ${fieldOf(step, 2)})`];
}

function times(call: Call): Form {
  const type = commonType(call, call.types.slice(0, 2));
  return {
    inputs: [type, type],
    returns: arrayOf(type, false),
    sql: ([start, stop, step], { emit }) => {
      const [months, micros] = step
        ? monthsAndMicros(step, call.types[2])
        : ["0", `(${unitStep(start, stop)} * ${MICROS_PER_DAY})`];
      const counts = steps(`epoch_us(${start})`, `epoch_us(${stop})`, `(${months} * ${SHORTEST_MONTH} + ${micros})`);
      const all = mapList(
        emit,
        counts,
        (i) => `${start} + to_months(${asInt(`${i} * ${months}`)}) + to_microseconds(${i} * ${micros})`,
      );
      const within = filterList(emit, all, (at) => when(`${start} <= ${stop}`, `${at} <= ${stop}`, `${at} >= ${stop}`));
      const failure = raise("INVALID_ARGUMENT", "The step of a sequence of dates must be at least a day.");
      const isTooShort = `${months} = 0 AND abs(${micros}) < ${MICROS_PER_DAY}`;
      return typed(type.kind === "date" && step ? when(isTooShort, failure, within) : within, arrayOf(type));
    },
  };
}

export const SEQUENCE_FUNCTION = family("collection")(
  "sequence(start, stop, step?)",
  "The numbers, dates or timestamps from one to another.",
  {
    form: (call) => {
      const step = call.types.at(2);
      const hasSpan = step !== undefined && isInterval(step);
      const type = widerTypeOf(hasSpan ? call.types.slice(0, 2) : call.types, call.ansi);
      if (type && isIntegral(type) && !hasSpan) return numbers(call);
      if (type && isDatetime(type) && (!step || hasSpan)) return times(call);
      const text = "`sequence` needs whole numbers, or dates or timestamps with an interval as the step.";
      throw mismatch(call, "SEQUENCE_WRONG_INPUT_TYPES", text);
    },
  },
);
