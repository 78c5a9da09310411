import type { ReactNode } from "react";
import styles from "./spinner.module.css";

/** Decoration only: the text beside it says what is happening. Unlike an SVG, it turns without the main thread. */
export function Spinner({ size = 14 }: { size?: number }): ReactNode {
  return <span className={styles.spinner} style={{ width: size, height: size }} aria-hidden />;
}
