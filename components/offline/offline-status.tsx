"use client";

import { CloudCheck, CloudDownload, CloudOff } from "lucide-react";
import Link from "next/link";
import { useEffect, type ReactNode } from "react";
import { useStore } from "zustand";
import { keepOffline, offlineStore, type OfflineState } from "@/lib/offline/offline-state";
import styles from "./offline.module.css";

/** A first visit needs the network and the processor for starting the kernel. */
const FIRST_VISIT_DELAY_MS = 6000;

export function describeOffline(state: OfflineState): string {
  switch (state.phase) {
    case "waiting":
      return "Not yet saved for offline use";
    case "downloading":
      return `Saving for offline use: ${Math.floor(state.fraction * 10) * 10}%`;
    case "ready":
      return state.hasUpdate ? "Ready offline. Close every Bronze Lab tab to update" : "Ready offline";
    case "unavailable":
      return "Needs the network";
  }
}

const ICONS = { waiting: CloudDownload, downloading: CloudDownload, ready: CloudCheck, unavailable: CloudOff };

/** `compact` shows only the icon, for a toolbar. */
export function OfflineStatus({ compact = false }: { compact?: boolean }): ReactNode {
  const state = useStore(offlineStore);
  useEffect(() => {
    const timer = setTimeout(keepOffline, navigator.serviceWorker?.controller ? 0 : FIRST_VISIT_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const [Icon, text] = [ICONS[state.phase], describeOffline(state)];
  return (
    <span className={styles.status}>
      <span role="status" aria-label="Offline" title={compact ? text : undefined} className={styles.status}>
        <Icon size={16} aria-hidden />
        <span className={compact ? "visually-hidden" : undefined}>{text}</span>
      </span>
      {!compact && (
        <Link href="/device/" prefetch={false}>
          Check this device
        </Link>
      )}
    </span>
  );
}
