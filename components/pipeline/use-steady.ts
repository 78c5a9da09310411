import { useState } from "react";

/** `value`, or the one before it while it is undefined, so that a view does not blink between two answers. */
export function useSteady<T>(value: T | undefined): T | undefined {
  const [kept, setKept] = useState(value);
  if (value !== undefined && value !== kept) setKept(value);
  return value === undefined ? kept : value;
}
