import { startKernel } from "@/lib/kernel/start";

export type Trial = { seconds: number; storageNotice?: string } | { failure: string };

const CELL = `
dbutils.fs.put("/tmp/device/in/a.csv", "id\\n1\\n2\\n", True)
(spark.readStream.format("cloudFiles").option("cloudFiles.format", "csv").option("header", True)
    .schema("id INT").load("/tmp/device/in")
    .writeStream.option("checkpointLocation", "/tmp/device/checkpoint").trigger(availableNow=True)
    .toTable("device").awaitTermination())
assert spark.table("device").count() == 2
`;

/** Starts both runtimes and loads a file into a table, in a workspace of its own that it then empties. */
export async function trialRun(): Promise<Trial> {
  const started = performance.now();
  const kernel = startKernel({
    workspaceId: "device-check",
    compute: "classic",
    notebookPath: () => "/device",
    findNotebook: async () => undefined,
  });
  let failure = "The trial did not finish. Close any other tab that shows this page and reload.";
  kernel.subscribe((event) => {
    if (event.kind === "output" && event.output.kind === "error") failure = event.output.message;
  });
  const outcome = await kernel.run({ id: "trial", source: CELL, language: "python" });
  const { state } = kernel;
  const seconds = (performance.now() - started) / 1000;
  await kernel.request("resetWorkspace", {}).catch(() => undefined);
  kernel.dispose();
  if (outcome === "ok") return { seconds, storageNotice: state.phase === "ready" ? state.notice : undefined };
  return { failure: state.phase === "failed" ? state.message : failure };
}
