"use client";

import { CloudDownload, ShieldAlert } from "lucide-react";
import { type ReactNode } from "react";
import { useStore } from "zustand";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ProgressBar } from "@/components/ui/progress-bar";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Obstacle } from "@/lib/offline/isolation";
import { offlineStore } from "@/lib/offline/offline-state";
import styles from "./offline.module.css";
import { useIsolation } from "./use-isolation";

/** Shows `children` only where a kernel can run. */
export function RuntimeGate({ children }: { children: ReactNode }): ReactNode {
  if (!useHydrated()) return null;
  return crossOriginIsolated ? children : <NotIsolated />;
}

function NotIsolated(): ReactNode {
  const state = useStore(offlineStore);
  const problem = useIsolation();
  return (
    <main id="main" className={styles.gate}>
      {problem ? (
        <Explanation problem={problem} />
      ) : (
        <EmptyState icon={CloudDownload} title="Saving Bronze Lab on this device">
          <p>This happens once. Afterwards it works with no network.</p>
          <ProgressBar label="Download" fraction={state.phase === "downloading" ? state.fraction : 0} />
        </EmptyState>
      )}
    </main>
  );
}

function Explanation({ problem }: { problem: Obstacle }): ReactNode {
  return (
    <div role="alert">
      <EmptyState
        icon={ShieldAlert}
        title="Bronze Lab cannot run here"
        actions={<ButtonLink href="/device/">Check this device</ButtonLink>}
      >
        <p>{problem.cause}</p>
        <p>{problem.remedy}</p>
      </EmptyState>
    </div>
  );
}
