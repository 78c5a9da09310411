"use client";

import { HardDrive } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { formatBytes } from "@/components/ui/format";
import { notebookLibrary, NOTHING_IS_KEPT } from "@/lib/notebook/saving/library";
import styles from "./home.module.css";

type Usage = { used: number; quota: number; isPersistent: boolean; wasDeclined?: boolean } | "refused";

async function measure(): Promise<Usage | undefined> {
  if (!(await notebookLibrary()).records.isDurable) return "refused";
  const [{ usage = 0, quota = 0 }, isPersistent] = await Promise.all([
    navigator.storage.estimate(),
    navigator.storage.persisted(),
  ]);
  return { used: usage, quota, isPersistent };
}

export function StorageUsage(): ReactNode {
  const [usage, setUsage] = useState<Usage>();
  // Some browsers store without saying how much, and then there is nothing to show.
  useEffect(() => void measure().then(setUsage, () => undefined), []);

  if (!usage) return null;
  if (usage === "refused") {
    return (
      <div className={styles.section}>
        <Banner tone="warning">{NOTHING_IS_KEPT}</Banner>
      </div>
    );
  }

  const askToKeep = async (): Promise<void> => {
    const isPersistent = await navigator.storage.persist();
    setUsage({ ...usage, isPersistent, wasDeclined: !isPersistent });
  };
  return (
    <div className={styles.storage}>
      <HardDrive size={15} aria-hidden />
      <span aria-live="polite">
        Using {formatBytes(usage.used)} of the {formatBytes(usage.quota)} that this browser allows.{" "}
        {usage.isPersistent ? "It has agreed to keep your work." : "It may clear your work if the disk runs low."}
        {usage.wasDeclined && " It declined to promise more, so export what matters."}
      </span>
      {!usage.isPersistent && !usage.wasDeclined && (
        <Button size="small" variant="ghost" onClick={askToKeep}>
          Ask it to keep my work
        </Button>
      )}
    </div>
  );
}
