import type { IndexChange, PackedContent } from "@/lib/storage/backend";
import { MemoryBackend } from "@/lib/storage/memory-backend";

export interface Fault {
  /** How many storage operations succeed first. */
  after: number;
  /** `full` fails one operation. A crash fails all from then on; `crashAfter` lets the first take effect. */
  kind: "full" | "crashBefore" | "crashAfter";
}

/** Memory storage whose operations can be made to fail. */
export class FailingBackend extends MemoryBackend {
  /** Every operation so far, reads too. */
  operations = 0;
  hasFailed = false;
  private fault?: Fault;

  /** Arms a fault, counted from now; undefined mends the storage. */
  fail(fault: Fault | undefined): void {
    this.fault = fault && { ...fault, after: this.operations + fault.after };
    this.hasFailed = false;
  }

  override commit(change: IndexChange): Promise<void> {
    return this.attempt(() => super.commit(change));
  }

  override writeContents(contents: Uint8Array[]): Promise<PackedContent[]> {
    return this.attempt(() => super.writeContents(contents));
  }

  override readContent(content: PackedContent): Promise<Uint8Array | undefined> {
    return this.attempt(() => super.readContent(content));
  }

  override removePack(pack: string): Promise<void> {
    return this.attempt(() => super.removePack(pack));
  }

  private async attempt<T>(operation: () => Promise<T>): Promise<T> {
    const { fault } = this;
    const number = this.operations++;
    if (!fault || number < fault.after || (fault.kind === "full" && number > fault.after)) return operation();
    this.hasFailed = true;
    if (fault.kind === "full") throw new DOMException("Disk full", "QuotaExceededError");
    if (fault.kind === "crashAfter" && number === fault.after) await operation();
    throw new Error("The tab has crashed");
  }
}
