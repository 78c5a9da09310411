import { useEffect } from "react";
import { useStore } from "zustand";
import { obstacle, type Obstacle } from "@/lib/offline/isolation";
import { keepOffline, offlineStore } from "@/lib/offline/offline-state";

/** Whether this page was itself loaded through the service worker, in which case reloading is no help. */
const wasControlled = typeof navigator !== "undefined" && Boolean(navigator.serviceWorker?.controller);

/**
 * On a host that sends no isolation headers, installs the service worker, which adds them, and
 * reloads once. Gives the reason when that cannot work. For use after hydration.
 */
export function useIsolation(): Obstacle | undefined {
  const phase = useStore(offlineStore, (state) => state.phase);
  const problem = obstacle({ wasControlled, isUnavailable: phase === "unavailable" });
  useEffect(() => {
    if (crossOriginIsolated || problem) return;
    if (phase === "ready") location.reload();
    else void keepOffline();
  }, [phase, problem]);
  return problem;
}
