import { expect, test } from "vitest";
import { Signals } from "./signals";

test("a Stop that comes between Pyodide's look at the interrupt and its clearing of it is seen once", () => {
  const signals = new Signals();
  const buffer = signals.interruptBuffer;
  const poll = (between = () => {}) => {
    const signal = buffer[0];
    between();
    buffer[0] = 0;
    return signal;
  };
  expect([poll(() => signals.stop(1)), poll(), poll()]).toEqual([0, 2, 0]);
});
