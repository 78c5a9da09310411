/** Merges the periods of `session_window` that overlap or touch, within each group. */
import { notSupported } from "@/lib/common/errors";
import { INT } from "../types/data-type";
import type { Environment } from "./environment";
import { applyFunction } from "./expressions/apply";
import { caseOf } from "./expressions/conditionals";
import { fieldsOf, structFrom } from "./expressions/fields";
import { literal } from "./expressions/literals";
import type { PlanBuilder } from "./lowering";
import { referenceTo, standingFor, type Frame, type Typed } from "./typed";
import { readsStream } from "./typed-plan";

const FIRST_ROW = { kind: "unboundedPreceding" } as const;
const EARLIER: Frame = { unit: "rows", start: FIRST_ROW, end: { kind: "preceding", offset: 1, type: INT, label: "1" } };
const SO_FAR: Frame = { unit: "range", start: FIRST_ROW, end: { kind: "currentRow" } };
const ALL: Frame = { unit: "rows", start: FIRST_ROW, end: { kind: "unboundedFollowing" } };

/** The session of each row, given its own `period` and the other keys of its group. */
export function mergedSession(period: Typed, otherKeys: Typed[], builder: PlanBuilder, env: Environment): Typed {
  if (readsStream(builder.plan))
    throw notSupported("session_window on a stream", "Use it in a batch query of the table.");
  const column = (value: Typed): Typed => referenceTo(builder.columnOf(value), value);
  const [start, end] = fieldsOf(column(period)).map(column);
  const latest = (value: Typed, partition: Typed[], frame: Frame): Typed => {
    const max: Typed = { ...applyFunction("max", [value], env), kind: "windowFunction" };
    const directions = [{ descending: false, nullsFirst: true }];
    return column({ ...max, kind: "window", frame, directions, children: [max, ...partition, start] });
  };
  const continues = applyFunction("<=", [start, latest(end, otherKeys, EARLIER)], env);
  const opening = caseOf([{ when: continues, then: literal(null, start.type) }], start, env);
  const first = latest(opening, otherKeys, SO_FAR);
  const last = latest(end, [...otherKeys, first], ALL);
  return standingFor(period, { ...structFrom([first, last]), type: period.type });
}
