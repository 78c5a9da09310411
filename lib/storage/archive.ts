/**
 * A workspace with its snapshots as one zip: `workspace.json` lists the entries, and `contents`
 * holds each distinct content once. Names inside the zip are never used as paths.
 */
import { unzipSync, zipSync } from "fflate";
import * as z from "zod/mini";
import { messageOf, SparkError } from "@/lib/common/errors";
import { limitExceeded, LIMITS, megabytes } from "@/lib/common/limits";
import { decodeText, encodeText } from "@/lib/common/text";
import type { Content, StoredEntry } from "./backend";
import type { ChangePlan } from "./change-plan";
import { damagedArchive, newerFormat } from "./errors";
import { nameOf, normalizePath } from "./path";
import type { WorkspaceStore } from "./workspace-store";

const FORMAT = "bronze-lab-workspace";
const VERSION = 1;

const count = z.int().check(z.nonnegative());
const ArchivedEntry = z.object({
  path: z.string().check(z.refine((path) => path !== "/" && path === normalizePath(path))),
  modifiedAt: z.number(),
  sequence: count,
  /** An index into `contents`; absent for a folder. */
  content: z.optional(count),
});
const Manifest = z.object({
  sequence: count,
  contents: z.array(z.object({ offset: count, size: count, isRecord: z.boolean() })),
  entries: z.array(ArchivedEntry),
  snapshots: z.array(z.object({ name: z.string(), createdAt: z.number(), entries: z.array(ArchivedEntry) })),
});
type Manifest = z.infer<typeof Manifest>;

const tooLarge = (): SparkError =>
  limitExceeded("This workspace's archive", `${megabytes(LIMITS.unpackedArchiveBytes)} unpacked`);

export function exportWorkspace(store: WorkspaceStore): Promise<Uint8Array> {
  return store.withState(async (state) => {
    const contents: Manifest["contents"] = [];
    const sources: StoredEntry[] = [];
    const numbers = new Map<string, number>();
    let size = 0;
    const archived = (entry: StoredEntry): z.infer<typeof ArchivedEntry> => {
      const { path, modifiedAt, sequence, content } = entry;
      if (!content) return { path, modifiedAt, sequence };
      const identity = "pack" in content ? `${content.pack}@${content.offset}` : `record ${sequence}`;
      if (!numbers.has(identity)) {
        numbers.set(identity, contents.push({ offset: size, size: entry.size, isRecord: "bytes" in content }) - 1);
        sources.push(entry);
        size += entry.size;
      }
      return { path, modifiedAt, sequence, content: numbers.get(identity) };
    };
    const entries = state.entries.map(archived);
    const snapshots = state.snapshots.map((snapshot) => ({ ...snapshot, entries: snapshot.entries.map(archived) }));
    if (size > LIMITS.unpackedArchiveBytes) throw tooLarge();

    const bytes = new Uint8Array(size);
    for (const [i, entry] of sources.entries()) bytes.set(await store.readEntry(entry), contents[i].offset);
    const manifest = { format: FORMAT, version: VERSION, sequence: state.sequence, contents, entries, snapshots };
    return zipSync({ "workspace.json": encodeText(JSON.stringify(manifest)), contents: bytes }, { level: 1 });
  });
}

/** Replaces all that `store` holds. A bad archive is refused before anything changes. */
export async function importWorkspace(store: WorkspaceStore, zip: Uint8Array): Promise<void> {
  const { manifest, bytes } = unpack(zip);
  const writes: ChangePlan["writes"] = [];
  let claimed = 0;
  const contents = manifest.contents.map(({ offset, size, isRecord }): Content => {
    if (offset + size > bytes.length || (claimed += size) > bytes.length)
      throw damagedArchive("some contents are cut off.");
    if (isRecord || size === 0) return { bytes: bytes.slice(offset, offset + size) };
    const content = { pack: "", offset: 0 };
    writes.push({ bytes: bytes.subarray(offset, offset + size), content });
    return content;
  });
  const stored = ({ content, ...entry }: z.infer<typeof ArchivedEntry>): StoredEntry => {
    const named = { ...entry, name: nameOf(entry.path) };
    if (content === undefined) return { ...named, isDirectory: true, size: 0 };
    if (content >= contents.length) throw damagedArchive(`${entry.path} has no contents.`);
    return { ...named, isDirectory: false, size: manifest.contents[content].size, content: contents[content] };
  };
  const snapshots = manifest.snapshots.map((snapshot) => ({ ...snapshot, entries: snapshot.entries.map(stored) }));
  await store.replaceState({ entries: manifest.entries.map(stored), snapshots, sequence: manifest.sequence }, writes);
}

function unpack(zip: Uint8Array): { manifest: Manifest; bytes: Uint8Array } {
  try {
    let size = 0;
    const files = unzipSync(zip, {
      filter({ originalSize }) {
        if ((size += originalSize) > LIMITS.unpackedArchiveBytes) throw tooLarge();
        return true;
      },
    });
    if (!files["workspace.json"] || !files.contents) throw damagedArchive("it has no list of files.");
    const json = JSON.parse(decodeText(files["workspace.json"]));
    if (json.format !== FORMAT) throw damagedArchive("it is some other kind of file.");
    if (json.version > VERSION) throw newerFormat("This workspace");
    const manifest = Manifest.safeParse(json);
    if (!manifest.success) throw damagedArchive("its list of files is malformed.");
    return { manifest: manifest.data, bytes: files.contents };
  } catch (error) {
    throw error instanceof SparkError ? error : damagedArchive(messageOf(error));
  }
}
