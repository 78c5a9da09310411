import { defineConfig } from "@playwright/test";
import { chromiumPath } from "../scripts/chromium";

const PORT = "4311";

/** Set LAB_URL to test a server that is already running. */
const running = process.env.LAB_URL;

export default defineConfig({
  testDir: "../e2e",
  outputDir: "../test-results",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  // Each test runs a page and two busy workers, which is plenty for a small machine.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL: running ?? `http://localhost:${PORT}/`,
    viewport: { width: 1366, height: 768 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    // Saving the site for use offline in every new profile is slow. The hosting tests allow it.
    serviceWorkers: "block",
    launchOptions: { executablePath: chromiumPath() },
  },
  webServer: running
    ? undefined
    : { command: "npm start", cwd: "..", env: { PORT }, port: Number(PORT), timeout: 600_000 },
});
