/** Every `spark` call needs cross-origin isolation. This says why a page cannot have it. */

export interface Obstacle {
  cause: string;
  remedy: string;
}

/** Undefined when the page is isolated, or will be once the service worker is installed. */
export function obstacle(serviceWorker: { wasControlled: boolean; isUnavailable: boolean }): Obstacle | undefined {
  if (crossOriginIsolated) return undefined;
  if (!isSecureContext) {
    return {
      cause: `This page came over plain HTTP from another machine (${location.host}). Browsers give files and shared memory only to HTTPS pages and to localhost.`,
      remedy: "Open it at an https:// address, or run Bronze Lab on this computer and open it at localhost.",
    };
  }
  if (window.top !== window) {
    return { cause: "This page is inside another site's frame.", remedy: "Open it in a tab of its own." };
  }
  if (serviceWorker.isUnavailable) {
    return {
      cause:
        "This host needs Bronze Lab's service worker, which could not be installed. Some private windows refuse them, and a lost connection stops the download.",
      remedy: "Check the network and reload, or use an ordinary window.",
    };
  }
  if (serviceWorker.wasControlled) {
    return {
      cause: "This browser does not offer cross-origin isolation.",
      remedy: "Use a recent Chrome, Edge or Firefox.",
    };
  }
  return undefined;
}
