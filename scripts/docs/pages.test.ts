import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GENERATED_PAGES } from "./pages";

test.each(Object.keys(GENERATED_PAGES))("%s is as `npm run docs` writes it", async (path) => {
  expect(readFileSync(path, "utf8")).toBe(await GENERATED_PAGES[path]());
});
