import { ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./stage.module.css";

interface StageProps {
  icon: LucideIcon;
  title: string;
  /** Its path or name. */
  place?: string;
  /** Its totals, beside the title. */
  summary?: ReactNode;
  /** Stands in for what it would hold. */
  hint?: string;
  isMissing?: boolean;
  children?: ReactNode;
}

export function Stage({ icon: Icon, title, place, summary, hint, isMissing, children }: StageProps): ReactNode {
  return (
    <section aria-label={title} className={styles.stage} data-missing={isMissing || undefined}>
      <header>
        <span className={styles.icon}>
          <Icon size={16} aria-hidden />
        </span>
        <h3>{title}</h3>
        <div className={styles.summary}>{summary}</div>
        {place && (
          <code className={styles.place} title={place}>
            <bdi>{place}</bdi>
          </code>
        )}
      </header>
      {children}
      {hint && <p className={styles.hint}>{hint}</p>}
    </section>
  );
}

export function Connector({ label, isFlowing }: { label?: string; isFlowing?: boolean }): ReactNode {
  return (
    <div className={styles.connector} data-flowing={isFlowing || undefined} aria-hidden>
      <ChevronDown size={16} />
      <span>{label}</span>
    </div>
  );
}
