import type { ReactNode } from "react";
import { classNames } from "./class-names";
import styles from "./tone.module.css";

export type Tone = "neutral" | "accent" | "info" | "success" | "warning" | "danger";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={classNames(styles.badge, styles[tone])}>{children}</span>;
}
