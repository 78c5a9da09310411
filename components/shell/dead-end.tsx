import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { assetUrl } from "@/lib/common/asset-url";
import styles from "./shell.module.css";

interface DeadEndProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** The error pages. Every page downloads a copy of whatever these use, so they do without the site's frame. */
export function DeadEnd({ icon, title, children }: DeadEndProps): ReactNode {
  return (
    <main className={styles.deadEnd}>
      <h1 className="visually-hidden">Bronze Lab</h1>
      <EmptyState icon={icon} title={title} actions={<a href={assetUrl("/")}>Go to the home page</a>}>
        {children}
      </EmptyState>
    </main>
  );
}
