/** Playwright's `test`, failing on any request to another origin, console error or uncaught exception. */
import { test as base, expect, type BrowserContext } from "@playwright/test";
import { Lab } from "./lab";

/** Collects what must never happen in `context`. For a context of your own, expect the list to end up empty. */
export function watchForProblems(context: BrowserContext, siteUrl: string): string[] {
  const problems: string[] = [];
  const { origin } = new URL(siteUrl);
  context.on("request", (request) => {
    const url = new URL(request.url());
    if (url.origin !== origin && url.protocol !== "data:") problems.push(`Request to ${url}`);
  });
  context.on("console", (message) => {
    if (message.type() === "error") problems.push(`Console error: ${message.text()} (${message.location().url})`);
  });
  context.on("weberror", (error) => problems.push(`Uncaught: ${error.error().stack}`));
  return problems;
}

export const test = base.extend<{ problems: string[]; lab: Lab }>({
  problems: [
    async ({ context, baseURL }, use) => {
      const problems = watchForProblems(context, baseURL!);
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
  lab: async ({ page }, use) => use(new Lab(page)),
});

export { expect };
