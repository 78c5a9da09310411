/** One tab at a time writes to a workspace. The page holds the lock, so replacing a worker keeps it. */

/** Long enough for a page that is being reloaded, or a kernel just disposed of, to let go. */
const FIRST_WAIT_MS = 700;
/** A tab that has not handed over by then is frozen, and loses the lock anyway. */
const HAND_OVER_WAIT_MS = 3000;

export const workspaceLockName = (workspaceId: string): string => `bronze-lab-workspace-${workspaceId}`;

export interface LockEvents {
  acquired(): void;
  /** Another tab has the workspace. Nothing may write to it after this returns. */
  unavailable(): void;
  beforeHandOver(): Promise<void>;
}

export class WorkspaceLock {
  private readonly name: string;
  private readonly channel: BroadcastChannel;
  private release?: () => void;
  private isDisposed = false;

  constructor(
    private readonly locks: LockManager,
    workspaceId: string,
    private readonly events: LockEvents,
  ) {
    this.name = workspaceLockName(workspaceId);
    this.channel = new BroadcastChannel(this.name);
    this.channel.onmessage = () => void this.handOver();
    void this.hold({ signal: this.ifStillWaitingAfter(FIRST_WAIT_MS) }, () => events.unavailable());
  }

  takeOver(): void {
    if (this.release) return;
    this.channel.postMessage("hand over");
    void this.hold(
      { signal: AbortSignal.timeout(HAND_OVER_WAIT_MS) },
      () => void this.hold({ steal: true }, () => undefined),
    );
  }

  dispose(): void {
    this.isDisposed = true;
    this.channel.close();
    this.release?.();
  }

  /** A page that was busy may hear its timer before the lock that it was given, so the browser is asked first. */
  private ifStillWaitingAfter(milliseconds: number): AbortSignal {
    const waiting = new AbortController();
    setTimeout(async () => {
      const { pending = [] } = await this.locks.query().catch((): LockManagerSnapshot => ({}));
      if (pending.some(({ name }) => name === this.name)) waiting.abort(new DOMException(undefined, "TimeoutError"));
    }, milliseconds);
    return waiting.signal;
  }

  private async hold(options: LockOptions, onTimeout: () => void): Promise<void> {
    try {
      await this.locks.request(this.name, options, async () => {
        if (this.isDisposed) return;
        await new Promise<void>((release) => {
          this.release = release;
          this.events.acquired();
        });
      });
    } catch (error) {
      if (this.isDisposed) return;
      const cause = error instanceof DOMException ? error.name : "";
      if (cause === "TimeoutError") onTimeout();
      else if (cause === "AbortError") this.lose();
      // Where site data is blocked there are no locks, and no stored workspace to share either.
      else this.events.acquired();
    }
  }

  private async handOver(): Promise<void> {
    if (!this.release) return;
    await this.events.beforeHandOver().finally(() => this.lose());
  }

  private lose(): void {
    this.events.unavailable();
    this.release?.();
    this.release = undefined;
  }
}
