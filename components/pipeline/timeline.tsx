import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import styles from "./pipeline.module.css";

interface TimelineProps {
  total: number;
  /** How many batches the picture shows; undefined is now. */
  batchCount?: number;
  label: string;
  onChange(batchCount: number | undefined): void;
}

/** One stop before the first batch, one after each, and one for now. */
export function Timeline({ total, batchCount, label, onChange }: TimelineProps): ReactNode {
  const now = total + 1;
  const at = Math.min(batchCount ?? now, now);
  const go = (to: number): void => onChange(to >= now ? undefined : Math.max(0, to));
  return (
    <div className={styles.timeline}>
      <span aria-hidden>Earlier</span>
      <IconButton
        size="small"
        label="Step back"
        icon={ChevronLeft}
        aria-disabled={at === 0}
        onClick={() => go(at - 1)}
      />
      <input
        type="range"
        aria-label="Moment shown"
        aria-valuetext={label}
        min={0}
        max={now}
        value={at}
        onChange={({ target }) => go(target.valueAsNumber)}
      />
      <IconButton
        size="small"
        label="Step forward"
        icon={ChevronRight}
        aria-disabled={at === now}
        onClick={() => go(at + 1)}
      />
      <span aria-hidden>Now</span>
    </div>
  );
}
