/** For a longer search: SCHEDULES=10000 npm run test:unit -- exactly-once */
import fc from "fast-check";
import { expect, test } from "vitest";
import { LOADS, simulate, type LoadName, type Step } from "@/lib/testing/fault-simulation";
import { CRASH_STEPS } from "./crash-switch";

const NAMES = Object.keys(LOADS) as LoadName[];
const FAULTS = ["crashBefore", "crashAfter", "full"] as const;
const SCHEDULES = Number(process.env.SCHEDULES ?? 200);
const NO_TIME_LIMIT = 0;

const land = (addsColumn = false): Step => ({ kind: "land", rows: 2, addsColumn });

test.each(NAMES)(
  "%s survives the failure of each storage operation in turn",
  async (name) => {
    const counts = [];
    for (const kind of FAULTS) {
      for (let after = 0; ; after++) {
        const failing: Step = { kind: "load", fault: { kind, after } };
        const { landed, loaded, faults } = await simulate(name, [land(), failing, land(true), failing]);
        expect(loaded, `${kind} at operation ${after}`).toEqual(landed);
        if (faults > 0) continue;
        counts.push(after);
        break;
      }
    }
    expect(Math.min(...counts)).toBeGreaterThan(2);
  },
  NO_TIME_LIMIT,
);

const fault = fc.record({ kind: fc.constantFrom(...FAULTS), after: fc.nat(14) });
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant("land"), rows: fc.nat(3), addsColumn: fc.boolean() }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constant("load"), fault }) },
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant("load"), crashAt: fc.constantFrom(undefined, ...CRASH_STEPS) }),
  },
  { weight: 1, arbitrary: fc.constant({ kind: "reopen" }) },
);

test(
  `${SCHEDULES} random mixes of landing, loading, crashing and restarting`,
  async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...NAMES),
      fc.array(step, { minLength: 3, maxLength: 9 }),
      async (name, steps) => {
        const { landed, loaded } = await simulate(name, [land(), ...steps]);
        expect(loaded).toEqual(landed);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: SCHEDULES });
  },
  NO_TIME_LIMIT,
);
