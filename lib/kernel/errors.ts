import { messageOf, sparkError, SparkError } from "@/lib/common/errors";
import type { Output } from "./output";

export const engineLost = (): SparkError =>
  sparkError(
    "LAB_ENGINE_RESTARTED",
    "The engine stopped, probably for lack of memory, and has been restarted. Stored files, tables and checkpoints are safe. Start any streams again.",
    { exception: "SparkException" },
  );

export const pythonLost = (): SparkError =>
  sparkError(
    "LAB_PYTHON_RESTARTED",
    "Python had to be restarted, so its variables are gone. Files, tables and checkpoints are safe.",
    { exception: "SparkException" },
  );

/** An error as a sentence for a banner, without the condition that a cell would show. */
export const plainMessageOf = (error: unknown): string => (error instanceof SparkError ? error.text : messageOf(error));

/** An error as a SQL cell shows it, with the line that it names. */
export function errorOutput(error: SparkError, source = ""): Output {
  const { exception: name, message, condition, position } = error;
  const text = position && source.split("\n")[position.line - 1];
  const traceback = position && text !== undefined ? [text, `${" ".repeat(position.column)}^`] : [];
  return { kind: "error", name, message, condition, traceback, line: position?.line };
}
