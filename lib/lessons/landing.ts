/** The files that a lesson itself puts in a workspace. */
import { encodeText } from "@/lib/common/text";
import type { EngineAccess } from "@/lib/kernel/kernel";
import { quoteName } from "@/lib/sql/types/text";
import { WorkspaceReader } from "./checks/workspace-reader";
import type { Lesson, Step } from "./lesson";
import { practiceOrders } from "./orders";

export async function landStartingFiles(engine: EngineAccess, { startingFiles }: Lesson): Promise<void> {
  for (const { path, text } of startingFiles) await land(engine, path, text);
}

/** Students with different names get different files, and so does each round. */
export function practiceSeed(lesson: Lesson, step: Step, student: string, round: number): string {
  const name = student.normalize("NFC").trim().toLowerCase().replace(/\s+/g, " ");
  return [lesson.id, step.id, name, round].join("/");
}

export async function landPracticeFile(engine: EngineAccess, lesson: Lesson, step: Step, seed: string): Promise<void> {
  if (!step.practiceFolder) return;
  const { name, csv } = practiceOrders(seed);
  const folder = await new WorkspaceReader(engine, lesson.names).fill(step.practiceFolder);
  await land(engine, `${folder}/${name}`, csv);
}

async function land(engine: EngineAccess, path: string, text: string): Promise<void> {
  const [, root, ...folders] = path.split("/");
  if (root === "Volumes" && folders.length > 3) {
    const nameAt = (depth: number): string => folders.slice(0, depth).map(quoteName).join(".");
    const statements = ["CATALOG", "SCHEMA", "VOLUME"].map(
      (kind, i) => `CREATE ${kind} IF NOT EXISTS ${nameAt(i + 1)}`,
    );
    await engine.request("runSqlCell", { text: statements.join(";") });
  }
  if (await engine.request("fsStat", { path })) return;
  await engine.request("writeFile", { path, bytes: encodeText(text), overwrite: false });
}
