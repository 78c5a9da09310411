import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Output } from "@/lib/kernel/output";
import { shorten, withTerminalCodesApplied } from "@/lib/notebook/terminal-text";
import styles from "./output.module.css";

const SHORT_TRACEBACK_LINES = 12;

type ShownError = Omit<Extract<Output, { kind: "error" }>, "kind">;

export function ErrorOutput({ error: { name, message, traceback, line } }: { error: ShownError }): ReactNode {
  return (
    <div data-error className={styles.error}>
      <div className={styles.errorHeading}>
        <strong>{name}</strong> {line !== undefined && <Badge tone="danger">line {line}</Badge>}
      </div>
      <pre>{shorten(message)}</pre>
      {traceback.length > 0 && (
        <details open={traceback.length <= SHORT_TRACEBACK_LINES}>
          <summary>Traceback</summary>
          <pre>{withTerminalCodesApplied(shorten(traceback.join("\n")))}</pre>
        </details>
      )}
    </div>
  );
}
