"use client";

import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import { useEngine } from "@/components/notebook/use-engine-query";
import type { CrashStep } from "@/lib/streaming/crash-switch";
import styles from "./pipeline.module.css";

const STEPS: Record<CrashStep, string> = {
  afterPlan: "after it is planned",
  afterWrite: "after its data is written",
  afterTableCommit: "after the table commit",
  afterCheckpointCommit: "after the checkpoint commit",
};

export function CrashSwitch({ step }: { step: CrashStep | null }): ReactNode {
  const request = useEngine();
  const arm = (value: string): void =>
    void request("armCrash", { step: (value as CrashStep) || null }).catch(() => undefined);
  return (
    <label className={styles.crash} data-armed={step ?? undefined}>
      <Zap size={14} aria-hidden />
      Crash the next batch
      <select value={step ?? ""} onChange={({ target }) => arm(target.value)}>
        <option value="">no</option>
        {Object.entries(STEPS).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
