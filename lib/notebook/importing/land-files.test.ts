import { expect, test } from "vitest";
import { decodeText } from "@/lib/common/text";
import { testEngine } from "@/lib/testing/engine";
import { OWN_WORKSPACE } from "../notebook";
import { NotebookLibrary } from "../saving/library";
import { memoryRecords } from "../saving/records";
import { importFiles } from "./import-files";
import { landPendingFiles } from "./land-files";

test("imported data lands once, and a file that it replaces is kept", async () => {
  const engine = await testEngine();
  const library = new NotebookLibrary(memoryRecords());
  await engine.put("/Workspace/data/same.csv", "same");
  await engine.put("/Workspace/data/edited.csv", "my edits");
  const chosen = ["same", "edited", "new"].map((name) => ({ path: `data/${name}.csv`, file: new Blob([name]) }));
  await importFiles(chosen, library);

  const notice = await landPendingFiles(library, OWN_WORKSPACE, engine);
  expect(notice?.text).toMatch(/^Imported 3 data files.* replaced 1 file/);
  const stored = engine.files.walk("/Workspace").map(async ({ path }) => {
    return `${path.replace(/\d[^/]*Z/, "TIME")}: ${decodeText(await engine.files.read(path))}`;
  });
  expect((await Promise.all(stored)).sort()).toEqual([
    "/Workspace/Replaced/TIME/data/edited.csv: my edits",
    "/Workspace/data/edited.csv: edited",
    "/Workspace/data/new.csv: new",
    "/Workspace/data/same.csv: same",
  ]);
  expect(await landPendingFiles(library, OWN_WORKSPACE, engine)).toBeUndefined();
});
