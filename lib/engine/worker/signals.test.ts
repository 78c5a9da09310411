import { expect, test } from "vitest";
import { Signals } from "./signals";

test("a Stop that Pyodide cleared unseen is sent again, and is heard only once", () => {
  const signals = new Signals();
  const afterRepeat = (): number => {
    signals.interruptBuffer[0] = 0;
    signals.repeatUnheardStop();
    return signals.interruptBuffer[0];
  };
  signals.stop(1);
  expect(afterRepeat()).toBe(2);
  expect([signals.hearStop(), signals.hearStop()]).toEqual([true, false]);
  expect(afterRepeat()).toBe(0);
  signals.stop(2);
  expect(signals.hearStop()).toBe(true);
});
