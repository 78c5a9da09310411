import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** Folders of lib/, lowest first. A folder imports only from the rows above its own. */
const LAYERS = [
  ["common"],
  ["storage", "sql", "formats"],
  ["session"],
  ["delta"],
  ["catalog"],
  ["files"],
  ["commands"],
  ["streaming"],
  ["autoloader"],
  ["engine"],
  ["python", "kernel"],
  ["notebook", "editor", "offline"],
  ["lessons"],
  ["teaching"],
];

const layering = LAYERS.map((folders, level) => ({
  files: folders.map((folder) => `lib/${folder}/**/*.ts`),
  ignores: ["**/*.test.ts"],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            group: [...LAYERS.slice(level + 1).flat(), "testing"].map((folder) => `@/lib/${folder}/*`),
            message: "Imports point down the layers in docs/architecture.md.",
          },
          { group: ["@/components/*", "@/app/*"], message: "lib/ never imports views." },
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(["out", ".next", ".cache", "public/runtime", "test-results", "next-env.d.ts"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], ...reactHooks.configs.flat.recommended },
  {
    files: ["**/*.test.ts", "e2e/**"],
    rules: { "@typescript-eslint/no-explicit-any": "off", "@typescript-eslint/no-non-null-assertion": "off" },
  },
  layering,
);
