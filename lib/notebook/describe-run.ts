import { countOf } from "@/lib/common/text";
import type { RunOutcome } from "@/lib/kernel/kernel";
import type { Output } from "@/lib/kernel/output";

/** The end of a sentence that begins with the cell's name, such as "finished with 5 rows." */
export function describeRun(outputs: Output[], outcome: RunOutcome): string {
  const error = outputs.find((output) => output.kind === "error");
  const table = outputs.findLast((output) => output.kind === "table")?.table;
  const note = outputs.some((output) => output.kind === "note") ? " There is a note under it." : "";
  if (outcome === "stopped") return "was stopped.";
  if (error) return `failed${error.line ? ` at line ${error.line}` : ""}.${note}`;
  return `finished${table ? ` with ${countOf(table.rows.length, "row")}` : ""}.${note}`;
}

export function describeDuration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 1) return `${Math.max(1, Math.round(milliseconds))} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
