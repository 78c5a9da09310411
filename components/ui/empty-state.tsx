import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./empty-state.module.css";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      {Icon && <Icon className={styles.icon} aria-hidden />}
      <strong>{title}</strong>
      {children && <div className={styles.text}>{children}</div>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
