"use client";

import { useEffect, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { Banner } from "@/components/ui/banner";
import { ProgressBar } from "@/components/ui/progress-bar";
import { useHydrated } from "@/components/ui/use-hydrated";
import { keepOffline, offlineStore } from "@/lib/offline/offline-state";
import { trialRun, type Trial } from "@/lib/offline/trial-run";
import styles from "./offline.module.css";
import { describeOffline } from "./offline-status";
import { useIsolation } from "./use-isolation";

const NOT_SAVED =
  "Bronze Lab could not be saved in this browser, so it needs the network. Check the connection and reload, or leave private browsing.";

export function DeviceCheck(): ReactNode {
  return (
    <div className={styles.check}>
      <h1>Check this device</h1>
      <p>
        Open this page before class. It saves Bronze Lab in this browser and loads a small file into a table. When every
        line is green, the lessons will work here with no network.
      </p>
      {useHydrated() && <Findings />}
      <p>To have an icon for it, choose Install in your browser’s address bar or menu.</p>
    </div>
  );
}

function Findings(): ReactNode {
  const offline = useStore(offlineStore);
  const problem = useIsolation();
  const [trial, setTrial] = useState<Trial>();
  useEffect(() => {
    void keepOffline();
    if (crossOriginIsolated) void trialRun().then(setTrial);
  }, []);

  if (problem) return <Banner tone="danger">{`${problem.cause} ${problem.remedy}`}</Banner>;
  const offlineTone = offline.phase === "ready" ? "success" : offline.phase === "unavailable" ? "warning" : "info";
  return (
    <>
      <Banner tone={offlineTone}>
        {offline.phase === "unavailable" ? NOT_SAVED : `${describeOffline(offline)}.`}
        {offline.phase === "downloading" && <ProgressBar label="Download" fraction={offline.fraction} />}
      </Banner>
      <TrialFindings trial={trial} />
    </>
  );
}

function TrialFindings({ trial }: { trial?: Trial }): ReactNode {
  if (!trial) return <Banner>Starting Python and the SQL engine…</Banner>;
  if ("failure" in trial) return <Banner tone="danger">{trial.failure}</Banner>;
  return (
    <>
      <Banner tone="success">
        Python and SQL work here. Starting them and loading a file took {trial.seconds.toFixed(1)} seconds.
      </Banner>
      <Banner tone={trial.storageNotice ? "warning" : "success"}>
        {trial.storageNotice ?? "This browser keeps your work."}
      </Banner>
    </>
  );
}
