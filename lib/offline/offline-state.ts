/** Whether the app would work with no network, as the page sees it. */
import { createStore } from "zustand/vanilla";
import { assetUrl } from "@/lib/common/asset-url";
import { INSTALL_CHANNEL, type InstallProgress } from "./install-progress";

export type OfflineState =
  | { phase: "waiting" }
  | { phase: "downloading"; fraction: number }
  | { phase: "ready"; hasUpdate: boolean }
  /** The browser has no service workers here, or the download failed. */
  | { phase: "unavailable" };

export const offlineStore = createStore<OfflineState>(() => ({ phase: "waiting" }));

const setState = (state: OfflineState): void => offlineStore.setState(state, true);

let isRegistered = false;

/** Starts keeping the site for use offline. Calling it again does nothing. */
export async function keepOffline(): Promise<void> {
  if (isRegistered) return;
  isRegistered = true;
  try {
    const { serviceWorker } = navigator;
    if (serviceWorker.controller) setState({ phase: "ready", hasUpdate: false });
    new BroadcastChannel(INSTALL_CHANNEL).onmessage = ({ data }: MessageEvent<InstallProgress>) => {
      if (offlineStore.getState().phase !== "ready")
        setState({ phase: "downloading", fraction: data.bytes / data.totalBytes });
    };
    follow(await serviceWorker.register(assetUrl("service-worker.js"), { scope: assetUrl("/") }));
  } catch {
    if (offlineStore.getState().phase !== "ready") setState({ phase: "unavailable" });
  }
}

function follow(registration: ServiceWorkerRegistration): void {
  const update = (): void => {
    const { active, waiting, installing } = registration;
    for (const worker of [active, waiting, installing]) worker?.addEventListener("statechange", update);
    if (active?.state === "activated") setState({ phase: "ready", hasUpdate: waiting !== null });
    else if (!active && !waiting && !installing) setState({ phase: "unavailable" });
    else if (offlineStore.getState().phase === "waiting") setState({ phase: "downloading", fraction: 0 });
  };
  registration.addEventListener("updatefound", update);
  update();
}
