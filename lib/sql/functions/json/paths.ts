/** Values picked out of JSON text: by `$.a[0]` for `get_json_object`, and by `:a[0]` for the colon operator. */
import { sparkError } from "@/lib/common/errors";
import { compactJson } from "@/lib/formats/json/compact";
import { ARRAY, NULL, OBJECT, ROOT, type Tape } from "@/lib/formats/json/tape";
import type { JsonPathStep } from "../../plan/expression";
import { sameName } from "../../types/data-type";

const STEP = /\.([^.[]+)|\['([^'?]+)'\]|\["([^"?]+)"\]|\[(\d+)\]|\[\*\]/gy;

/** Null when `path` is not a path. */
export function parsePath(path: string): JsonPathStep[] | null {
  if (!path.startsWith("$")) return null;
  const matches = [...path.slice(1).matchAll(STEP)];
  if (matches.reduce((length, [text]) => length + text.length, 1) !== path.length) return null;
  return matches.map(([, dotted, singleQuoted, doubleQuoted, index]) => {
    const name = dotted ?? singleQuoted ?? doubleQuoted;
    if (name !== undefined) return { kind: "field", name, caseSensitive: true };
    return index === undefined ? { kind: "every" } : { kind: "index", index: Number(index) };
  });
}

/** The values of an object's members of this name. */
export function membersNamed(tape: Tape, token: number, name: string, caseSensitive = true): number[] {
  const values: number[] = [];
  if (tape.kind(token) !== OBJECT) return values;
  for (let key = tape.first(token); key < tape.after(token); key = tape.after(tape.after(key))) {
    if (caseSensitive ? tape.text(key) === name : sameName(tape.text(key), name)) values.push(tape.after(key));
  }
  return values;
}

export const elementsOf = (tape: Tape, token: number): number[] =>
  tape.kind(token) === ARRAY ? tape.children(token) : [];

/** A string's contents, or any other value as JSON. */
export const plainText = (tape: Tape, token: number): string =>
  tape.isString(token) ? tape.text(token) : compactJson(tape, token, "asDoubles");

/** `bare` leaves the quotes off a string and the brackets off a lone match of `[*]`; `flat` spreads arrays. */
type Style = "bare" | "quoted" | "flat";

export function getJsonObject(tape: Tape, steps: JsonPathStep[]): string | undefined {
  const fromEach = (array: number, from: number, style: Style): string[][] =>
    elementsOf(tape, array)
      .map((each) => evaluate(each, from, style))
      .filter((found) => found.length > 0);
  const evaluate = (token: number, at: number, style: Style): string[] => {
    const [step, next] = [steps[at], steps[at + 1]];
    if (!step) {
      if (style === "flat" && tape.kind(token) === ARRAY) return fromEach(token, at, style).flat();
      return [style === "bare" ? plainText(tape, token) : compactJson(tape, token, "asDoubles")];
    }
    if (step.kind === "field") {
      for (const value of membersNamed(tape, token, step.name)) {
        const found = tape.kind(value) === NULL ? [] : evaluate(value, at + 1, style);
        if (found.length > 0) return found;
      }
      return [];
    }
    if (step.kind === "index") {
      const elements = elementsOf(tape, token);
      return step.index < elements.length
        ? evaluate(elements[step.index], at + 1, next?.kind === "every" ? "quoted" : style)
        : [];
    }
    const spreads = next?.kind === "every";
    const found = spreads
      ? fromEach(token, at + 2, "flat")
      : fromEach(token, at + 1, style === "bare" ? "quoted" : style);
    if (found.length === 0) return [];
    return found.length === 1 && !spreads && style !== "quoted" ? found[0] : [`[${found.flat()}]`];
  };
  return evaluate(ROOT, 0, "bare")[0];
}

/** The token at a path without `[*]`. */
export function tokenAt(tape: Tape, steps: JsonPathStep[], from = ROOT): number | undefined {
  let token: number | undefined = from;
  for (const step of steps) {
    if (token === undefined || step.kind === "every") return undefined;
    if (step.kind === "index") {
      token = elementsOf(tape, token)[step.index];
      continue;
    }
    const values = membersNamed(tape, token, step.name, step.caseSensitive);
    if (values.length > 1 && values.length > membersNamed(tape, token, step.name).length) throw ambiguous(step.name);
    token = values[0];
  }
  return token;
}

export function colonPath(tape: Tape, steps: JsonPathStep[]): string | undefined {
  const json = (from: number, rest: JsonPathStep[]): string | undefined => {
    const every = rest.findIndex(({ kind }) => kind === "every");
    const token = tokenAt(tape, every < 0 ? rest : rest.slice(0, every), from);
    if (token === undefined || tape.kind(token) === NULL) return undefined;
    if (every < 0)
      return from === ROOT && tape.isString(token) ? tape.text(token) : compactJson(tape, token, "asWritten");
    if (tape.kind(token) !== ARRAY) return undefined;
    return `[${tape.children(token).map((element) => json(element, rest.slice(every + 1)) ?? "null")}]`;
  };
  return json(ROOT, steps);
}

function ambiguous(name: string): Error {
  return sparkError(
    "AMBIGUOUS_REFERENCE_TO_FIELDS",
    `The JSON has several fields named \`${name}\` that differ only in case. Pick one with brackets, as in :['${name}'].`,
    { exception: "SparkRuntimeException", sqlState: "42000" },
  );
}
