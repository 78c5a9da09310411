"use client";

import type { ReactNode } from "react";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Spinner } from "@/components/ui/spinner";
import type { KernelState } from "@/lib/kernel/kernel";
import { useNotebook } from "./context";
import styles from "./toolbar.module.css";

function describe(state: KernelState, isRunning: boolean): string {
  switch (state.phase) {
    case "starting":
      return `${isRunning ? "Running soon" : "Starting"}: ${state.label}`;
    case "ready":
      return isRunning ? "Running" : "Ready";
    case "inUseElsewhere":
      return "In another tab";
    case "failed":
      return "Not running";
  }
}

export function KernelStatus(): ReactNode {
  const state = useNotebook((each) => each.kernelState);
  const isRunning = useNotebook((each) => each.isRunning);
  const isBusy = useNotebook((each) => each.isBusy);
  const isSpinning = state.phase === "starting" || (state.phase === "ready" && isBusy);
  return (
    <div role="status" aria-label="Kernel" className={styles.status}>
      {isSpinning ? <Spinner /> : <span className={styles.dot} data-phase={state.phase} />}
      <span>{describe(state, isRunning)}</span>
    </div>
  );
}

export function StartUpProgress(): ReactNode {
  const state = useNotebook((each) => each.kernelState);
  const hasKernel = useNotebook((each) => each.kernel !== undefined);
  return (
    hasKernel &&
    state.phase === "starting" && (
      <div className={styles.startUp}>
        <ProgressBar label={state.label} fraction={state.fraction} />
      </div>
    )
  );
}
