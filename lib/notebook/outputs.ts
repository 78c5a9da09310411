/** A cell's next outputs, from its last outputs and one more from the kernel. */
import { LIMITS } from "@/lib/common/limits";
import { isLive, MAX_OUTPUTS, type Output } from "@/lib/kernel/output";
import type { Cell } from "./notebook";

const CUT_SHORT: Output = {
  kind: "text",
  stream: "stderr",
  text: "\n[This cell's output is over the limit, so the rest is not shown.]\n",
};

export function addOutput(outputs: Output[], output: Output): Output[] {
  switch (output.kind) {
    case "error":
      return [...outputs, output];
    case "note":
      return outputs.some((each) => each.kind === "note" && each.note.id === output.note.id)
        ? outputs
        : [...outputs, output];
    case "stream": {
      const index = outputs.findIndex((each) => each.kind === "stream" && each.stream.runId === output.stream.runId);
      return index < 0 ? addWithinLimits(outputs, output) : outputs.with(index, output);
    }
    default:
      return addWithinLimits(outputs, output);
  }
}

function addWithinLimits(outputs: Output[], output: Output): Output[] {
  if (outputs.includes(CUT_SHORT)) return outputs;
  if (outputs.length >= MAX_OUTPUTS) return [...outputs, CUT_SHORT];
  if (output.kind !== "text") return [...outputs, output];

  const printed = outputs.reduce((sum, each) => sum + (each.kind === "text" ? each.text.length : 0), 0);
  const text = output.text.slice(0, LIMITS.cellOutputCharacters - printed);
  const last = outputs.at(-1);
  const next =
    last?.kind === "text" && last.stream === output.stream
      ? outputs.with(-1, { ...last, text: last.text + text })
      : [...outputs, { ...output, text }];
  return text.length < output.text.length ? [...next, CUT_SHORT] : next;
}

export const isLiveStream = (output: Output): output is Extract<Output, { kind: "stream" }> =>
  output.kind === "stream" && isLive(output.stream);

/** Their run ids. */
export const liveStreamsOf = ({ outputs }: Cell): string[] =>
  outputs.filter(isLiveStream).map(({ stream }) => stream.runId);

/** A stream that is still loading keeps its line, which is where it can be stopped. */
export function withOutputsCleared(cell: Cell): Cell {
  return cell.outputs.every(isLiveStream) ? cell : { ...cell, outputs: cell.outputs.filter(isLiveStream) };
}

/** No stream outlives its kernel, whatever the saved output says. */
export function withStreamsStopped(outputs: Output[]): Output[] {
  if (!outputs.some(isLiveStream)) return outputs;
  return outputs.map((output) =>
    isLiveStream(output) ? { ...output, stream: { ...output.stream, state: "stopped" } } : output,
  );
}
