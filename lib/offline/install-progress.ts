/** How the service worker tells open pages how far its download has come. */
export const INSTALL_CHANNEL = "bronze-lab-install";

export interface InstallProgress {
  bytes: number;
  totalBytes: number;
}
