import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button";
import { classNames } from "./class-names";
import styles from "./tone.module.css";

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface BannerProps {
  tone?: keyof typeof ICONS;
  actions?: ReactNode;
  onDismiss?(): void;
  children: ReactNode;
}

export function Banner({ tone = "info", actions, onDismiss, children }: BannerProps): ReactNode {
  const Icon = ICONS[tone];
  const role = tone === "danger" || tone === "warning" ? "alert" : "status";
  return (
    <div role={role} className={classNames(styles.banner, styles[tone])}>
      <Icon size={16} aria-hidden />
      <div className={styles.message}>{children}</div>
      {actions}
      {onDismiss && <IconButton label="Dismiss" icon={X} size="small" onClick={onDismiss} />}
    </div>
  );
}
