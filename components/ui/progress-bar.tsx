import type { ReactNode } from "react";
import styles from "./progress-bar.module.css";

/** `fraction` runs from 0 to 1. */
export function ProgressBar({ label, fraction }: { label: string; fraction: number }): ReactNode {
  const percent = Math.round(Math.min(1, Math.max(0, fraction || 0)) * 100);
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={percent} className={styles.track}>
      <div className={styles.fill} style={{ width: `${percent}%` }} />
    </div>
  );
}
