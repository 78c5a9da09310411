/** The one file that a student gives a teacher. docs/storage.md describes it. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as z from "zod/mini";
import { decodeText, encodeText } from "@/lib/common/text";
import type { EngineAccess } from "@/lib/kernel/kernel";
import type { GuideState } from "@/lib/lessons/guide";
import type { Progress } from "@/lib/lessons/progress";
import { parseIpynb, printIpynb } from "@/lib/notebook/formats/ipynb";
import type { Cell, Notebook } from "@/lib/notebook/notebook";
import { safeFileName, studentCopy } from "./hand-out";
import { pack, readPacked, type PackedFormat } from "./packed-file";

const count = z.int().check(z.nonnegative());

/** A stored verdict is never read: this leaves out check results, and a mark says only which seed was used. */
const StepRecord = z.object({
  ranCells: z.array(z.string()),
  attempts: count,
  hintsUsed: count,
  sawSolution: z.boolean(),
  answers: z.array(z.object({ guess: z.optional(z.string()), actual: z.optional(z.string()) })),
  errors: z.array(z.object({ name: z.string(), count })),
  round: count,
  mark: z.optional(z.object({ seed: z.optional(z.string()) })),
});

const Manifest = z.object({
  student: z.string().check(z.minLength(1), z.maxLength(200)),
  lesson: z.object({ id: z.string(), title: z.string(), digest: z.string() }),
  /** Milliseconds since 1970. Two files with one name and one start are the same work. */
  startedAt: z.number(),
  createdAt: z.number().check(z.gte(0), z.lte(8e15)),
  steps: z.record(z.string(), StepRecord),
  /** The notebook's cells in order. Their ids tie them to the lesson's steps. */
  cellIds: z.array(z.string()),
});

export type HandInRecord = z.infer<typeof Manifest>;

const HAND_IN: PackedFormat<HandInRecord> = {
  format: "bronze-lab-hand-in",
  version: 1,
  noun: "hand-in",
  manifest: Manifest,
};

export interface HandIn {
  record: HandInRecord;
  /** The workspace's archive, with a snapshot for each checked step. */
  workspace: Uint8Array;
  cells(): Cell[];
}

/** Equal for a teacher's lesson and its student copy. */
export const lessonDigest = (source: string): string => bytesToHex(sha256(encodeText(studentCopy(source))));

export async function makeHandIn(
  engine: EngineAccess,
  { lesson, source, progress }: Pick<GuideState, "lesson" | "source" | "progress">,
  notebook: Notebook,
): Promise<{ name: string; bytes: Uint8Array }> {
  const snapshots = await engine.request("listSnapshots", {});
  const createdAt = Date.now();
  const record: HandInRecord & Pick<Progress, "steps"> = {
    student: progress.student.trim(),
    lesson: { id: lesson.id, title: lesson.title, digest: lessonDigest(source) },
    startedAt: Math.min(createdAt, ...snapshots.map((snapshot) => snapshot.createdAt)),
    createdAt,
    steps: progress.steps,
    cellIds: notebook.cells.map(({ id }) => id),
  };
  const parts = {
    "notebook.ipynb": encodeText(printIpynb(notebook)),
    "workspace.zip": await engine.request("exportWorkspace", {}),
  };
  return {
    name: `${safeFileName(record.student)} - ${safeFileName(lesson.title)}.handin`,
    bytes: pack(HAND_IN, record, parts),
  };
}

export function readHandIn(bytes: Uint8Array): HandIn {
  const { manifest: record, part } = readPacked(HAND_IN, bytes);
  return {
    record,
    workspace: part("workspace.zip"),
    cells() {
      const ids = new Set(record.cellIds).size === record.cellIds.length ? record.cellIds : [];
      return parseIpynb(decodeText(part("notebook.ipynb"))).cells.map((cell, i) => ({
        ...cell,
        id: ids[i] ?? cell.id,
      }));
    },
  };
}
