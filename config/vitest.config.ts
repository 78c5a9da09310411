import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL("..", import.meta.url));

export default defineConfig({
  root,
  resolve: { alias: { "@": root } },
  test: {
    include: ["{lib,components,scripts}/**/*.test.ts"],
    // Starting DuckDB is the main cost of a test file, so files share a process.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
