import Link from "next/link";
import type { ReactNode } from "react";
import { classNames } from "@/components/ui/class-names";
import styles from "./shell.module.css";

/** Three ingots, stacked one batch at a time, as a link to the home page. */
export function Logo({ markOnly = false }: { markOnly?: boolean }): ReactNode {
  return (
    <Link href="/" prefetch={false} className={styles.logo} aria-label="Bronze Lab home">
      <svg viewBox="0 0 32 32" className={styles.mark} aria-hidden>
        <path d="M12.4 8h7.2l2 7H10.4z" fill="#fff" />
        <path d="M6.2 17h7l2 7H4.2zM18.8 17h7l2 7h-11z" fill="#fff" opacity="0.72" />
      </svg>
      <span className={classNames(markOnly && "visually-hidden")}>Bronze Lab</span>
    </Link>
  );
}
