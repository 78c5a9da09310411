/** A file source's line in `offsets/N`. Either form says how many entries of the file log are planned. */
import * as z from "zod";
import type { Json } from "@/lib/common/json";
import { anotherKindOfSource } from "@/lib/streaming/records";
import type { FileStream } from "./file-stream";

const shape = z.union([
  z.object({ seqNum: z.number() }).transform(({ seqNum }) => seqNum),
  z.object({ logOffset: z.number() }).transform(({ logOffset }) => logOffset + 1),
]);

export const isFileOffset = (offset: Json): boolean => shape.safeParse(offset).success;

export function entriesUpTo(offset: Json): number {
  if (offset === null) return 0;
  const parsed = shape.safeParse(offset);
  if (!parsed.success) throw anotherKindOfSource();
  return parsed.data;
}

export function fileOffset({ kind, path }: FileStream, entries: number, listedAt: number): Json {
  if (kind === "fileStream") return { logOffset: entries - 1 };
  return {
    seqNum: entries,
    sourceVersion: 1,
    lastBackfillStartTimeMs: listedAt,
    lastBackfillFinishTimeMs: listedAt,
    lastInputPath: path,
  };
}
