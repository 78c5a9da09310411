/**
 * A syntax error usually breaks a whole record. But when the fault is a member's value in an object just
 * below the record, as in `{"id": 1, "user": {"age": None}}`, Spark keeps the fields that came before.
 */
import type { DataType, Field } from "@/lib/sql/types/data-type";
import { textAt } from "../bytes";
import { ARRAY, OBJECT, ROOT, type Tape } from "./tape";

/** For a tape whose parse broke at or before `end`. If true, its root is now an object of the fields to keep. */
export function salvage(tape: Tape, fields: Field[], end: number): boolean {
  const [root, ...nested] = tape.closeAtFault();
  const faulty = nested.at(-1);
  if (faulty === undefined || tape.kind(root) !== OBJECT || tape.kind(faulty) !== OBJECT) return false;
  const inFaulty = tokensIn(tape, faulty);
  const endsInName = inFaulty.length % 2 === 1;
  // Spark reads a string only when it converts it, so a fault in one takes another way.
  if (!endsInName || /^["']\s*:\s*["']/.test(textAt(tape.bytes, tape.end(inFaulty[inFaulty.length - 1]), end)))
    return false;
  const name = tokensIn(tape, ROOT).at(-2) ?? ROOT;
  const field = fields.find((each) => each.name === tape.text(name));
  const arrays = nested.slice(0, -1);
  if (!field || arrays.some((token) => tape.kind(token) !== ARRAY) || !takesObjects(field.type, arrays.length))
    return false;
  tape.endAt(ROOT, name);
  return true;
}

/** Names and values alike. */
function tokensIn(tape: Tape, container: number): number[] {
  const tokens: number[] = [];
  for (let token = tape.first(container); token < tape.after(container); token = tape.after(token)) tokens.push(token);
  return tokens;
}

function takesObjects(type: DataType, withinArrays: number): boolean {
  if (type.kind === "string") return true;
  if (withinArrays > 0) return type.kind === "array" && takesObjects(type.element, withinArrays - 1);
  return type.kind === "struct" || type.kind === "map";
}
