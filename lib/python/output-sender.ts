/** Sends Python's output to the page: promptly when there is little, in batches when there is much. */
import { LIMITS } from "@/lib/common/limits";
import { MAX_OUTPUTS, type Output } from "@/lib/kernel/output";

/** A burst of this many messages goes out at once; after that, one for each interval. */
const BURST = 100;
const INTERVAL_MS = 30;
/** What a table or a page of HTML counts as against a cell's limit. */
const RICH_OUTPUT_CHARACTERS = LIMITS.cellOutputCharacters / MAX_OUTPUTS;

const CUT_OFF = `\n*** Output is cut off here: a cell shows at most ${LIMITS.cellOutputCharacters.toLocaleString("en-US")} characters or ${MAX_OUTPUTS} tables. ***\n`;

export class OutputSender {
  private held?: { cellId: string; stream: "stdout" | "stderr"; text: string };
  private readonly shown = new Map<string, number>();
  private allowance = BURST;
  private allowanceAt = 0;

  constructor(private readonly send: (cellId: string, output: Output) => void) {}

  /** A cell that runs again starts a new count. */
  startCell(cellId: string): void {
    this.shown.delete(cellId);
  }

  write(cellId: string, stream: "stdout" | "stderr", text: string): void {
    const room = this.take(cellId, text.length);
    if (room < 0) return;
    if (this.held && (this.held.cellId !== cellId || this.held.stream !== stream)) this.flush();
    this.held ??= { cellId, stream, text: "" };
    this.held.text += text.length > room ? text.slice(0, room) + CUT_OFF : text;
    if (text.length > room || (text.includes("\n") && this.mayFlush())) this.flush();
  }

  emit(cellId: string, output: Output): void {
    this.flush();
    if (output.kind === "table" || output.kind === "html") {
      const room = this.take(cellId, RICH_OUTPUT_CHARACTERS);
      if (room < 0) return;
      if (room < RICH_OUTPUT_CHARACTERS) return this.send(cellId, { kind: "text", stream: "stdout", text: CUT_OFF });
    }
    const isLong = output.kind === "result" && output.text.length > LIMITS.cellOutputCharacters;
    this.send(
      cellId,
      isLong ? { ...output, text: output.text.slice(0, LIMITS.cellOutputCharacters) + CUT_OFF } : output,
    );
  }

  flush(): void {
    if (this.held) this.send(this.held.cellId, { kind: "text", stream: this.held.stream, text: this.held.text });
    this.held = undefined;
  }

  /** Counts `size` against the cell and gives the room that it had; negative once it has been cut off. */
  private take(cellId: string, size: number): number {
    const used = this.shown.get(cellId) ?? 0;
    this.shown.set(cellId, used + size);
    return LIMITS.cellOutputCharacters - used;
  }

  private mayFlush(): boolean {
    const now = performance.now();
    this.allowance = Math.min(BURST, this.allowance + (now - this.allowanceAt) / INTERVAL_MS);
    this.allowanceAt = now;
    if (this.allowance < 1) return false;
    this.allowance--;
    return true;
  }
}
