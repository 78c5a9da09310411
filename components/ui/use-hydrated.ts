import { useSyncExternalStore } from "react";

const neverChanges = () => (): void => undefined;

/** False in the prerendered HTML, and true once the page's scripts are running. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
}
