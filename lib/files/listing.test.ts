import { expect, test } from "vitest";
import { selectFiles, type SelectionStyle } from "./listing";

const selects = (glob: string, path: string, style: SelectionStyle, options = {}) =>
  selectFiles(glob, options, style).matches({ path, size: 1, modifiedAt: Date.UTC(2024, 0, 5) });

test.each([
  ["/a/b", "/a/b/c/f", true, true],
  ["/a/b", "/a/b_x/f", false, false],
  ["/a/b", "/a/b.txt", false, false],
  ["/a/*/c", "/a/b/c/f", true, true],
  ["/a/*/c", "/a/b/x/c/f", true, false],
  ["/a/*/c", "/a/b/cookie/f", true, false],
  ["/a/*.csv", "/a/b/f.csv", true, false],
  ["/a/?.csv", "/a/ab.csv", false, false],
  ["/a/[a-c]", "/a/b/f", true, true],
  ["/a/[^b]", "/a/b/f", false, false],
  ["/a/{x,b{c,d}}", "/a/bd/f", true, true],
  ["/a/f \\[1\\].csv", "/a/f [1].csv", true, true],
  ["/a", "/a/_tmp/f", false, false],
  ["/a", "/a/.f", false, false],
  ["/a", "/a/_k=1/f", true, true],
  ["/_a", "/_a/f", true, true],
])("Auto Loader's %s and %s: %s, and strictly %s", (glob, path, loosely, strictly) => {
  expect(selects(glob, path, { style: "autoLoader" })).toBe(loosely);
  expect(selects(glob, path, { style: "autoLoader", strictGlob: true })).toBe(strictly);
});

test.each([
  [{ pathGlobFilter: "*.csv" }, true],
  [{ fileNamePattern: "*.json" }, false],
  [{ modifiedAfter: "2024-01-04T23:59:59" }, true],
  [{ modifiedAfter: "2024-01-05 00:00:00.000000 UTC+0" }, false],
  [{ modifiedBefore: "2024-01-05T00:00:01" }, true],
  [{ MODIFIEDBEFORE: "2024-01-05" }, false],
  [{ ignoredPathSegmentRegex: "^b$" }, false],
])("with %j: %s", (options, expected) => {
  expect(selects("/a", "/a/b/f.csv", { style: "autoLoader" }, options)).toBe(expected);
});

test("a broken pattern or time is an error", () => {
  expect(() => selectFiles("/a/{b", {}, { style: "batch" })).toThrow("INVALID_GLOB");
  expect(() => selectFiles("/a", { modifiedAfter: "yesterday" }, { style: "batch" })).toThrow("modifiedAfter");
});
