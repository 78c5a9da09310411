"use client";

import { ArrowLeft, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import styles from "./catalog.module.css";

interface PlaceHeaderProps {
  title: string;
  /** The path or name by which code refers to it. */
  address: string;
  onBack(): void;
  /** Buttons for what can be done here. */
  children?: ReactNode;
}

export function PlaceHeader({ title, address, onBack, children }: PlaceHeaderProps): ReactNode {
  return (
    <div className={styles.placeHeader}>
      <div className={styles.line}>
        <IconButton label="Back" icon={ArrowLeft} size="small" onClick={onBack} />
        <h2>{title}</h2>
      </div>
      <div className={styles.line}>
        <code>{address}</code>
        <IconButton
          label="Copy for use in code"
          icon={Copy}
          size="small"
          onClick={() => void navigator.clipboard.writeText(address).catch(() => undefined)}
        />
      </div>
      <div className={styles.buttons}>{children}</div>
    </div>
  );
}
