/** The workspace's files as a blocked Python worker sees them, with those that it has open. */
import type { ErrorData } from "@/lib/common/errors";
import type { FileInfo } from "@/lib/files/operations";
import { nameOf, parentOf } from "@/lib/storage/path";

export type CallEngine = (method: string, params: unknown) => string | Uint8Array;

type Stat = Pick<FileInfo, "isDirectory" | "size" | "modificationTime">;

/** A file is stored whole when it is closed, so a stream never picks up half of one. */
export interface OpenFile {
  path: string;
  bytes: Uint8Array;
  size: number;
  isChanged: boolean;
  users: number;
}

export class WorkspaceFiles {
  private readonly opened = new Map<string, OpenFile>();
  /** Every call on a path looks up each of its folders. */
  private readonly folders = new Map<string, Stat>();

  constructor(
    private readonly callEngine: CallEngine,
    private readonly toError: (error: ErrorData) => unknown,
  ) {}

  stat(path: string): Stat | null {
    const file = this.opened.get(path);
    if (file) return { isDirectory: false, size: file.size, modificationTime: Date.now() };
    const stat = this.folders.get(path) ?? this.call<Stat | null>("fsStat", { path });
    if (stat?.isDirectory) this.folders.set(path, stat);
    return stat;
  }

  /** For whenever something else may have changed the files. */
  forgetFolders(): void {
    this.folders.clear();
  }

  names(folder: string): string[] {
    const stored = this.call<{ name: string }[]>("fsList", { path: folder }).map(({ name }) => name.replace(/\/$/, ""));
    const unsaved = [...this.opened.keys()].filter((path) => parentOf(path) === folder).map(nameOf);
    return [...new Set([...stored, ...unsaved])];
  }

  makeFolder(path: string): void {
    this.call("fsMkdirs", { path });
  }

  create(path: string): void {
    this.opened.set(path, { path, bytes: new Uint8Array(), size: 0, isChanged: true, users: 0 });
  }

  load(path: string): OpenFile {
    let file = this.opened.get(path);
    if (!file) {
      const bytes = this.call<Uint8Array>("readFile", { path });
      this.opened.set(path, (file = { path, bytes, size: bytes.length, isChanged: false, users: 0 }));
    }
    return file;
  }

  resize(file: OpenFile, size: number): void {
    if (size > file.bytes.length) {
      const bytes = new Uint8Array(Math.max(size, file.bytes.length * 2));
      bytes.set(file.bytes.subarray(0, file.size));
      file.bytes = bytes;
    }
    file.bytes.fill(0, size, file.size);
    Object.assign(file, { size, isChanged: true });
  }

  save(file: OpenFile): void {
    const isCurrent = this.opened.get(file.path) === file;
    if (file.users === 0 && isCurrent) this.opened.delete(file.path);
    if (!file.isChanged || !isCurrent) return;
    this.call("writeFile", { path: file.path, bytes: file.bytes.slice(0, file.size), overwrite: true });
    file.isChanged = false;
  }

  saveOpenFiles(): void {
    for (const file of [...this.opened.values()]) this.save(file);
  }

  remove(path: string): void {
    this.opened.delete(path);
    this.folders.delete(path);
    this.call("fsRemove", { path, recurse: false });
  }

  move(from: string, to: string): void {
    const file = this.opened.get(from);
    if (file) this.save(file);
    this.forgetFolders();
    this.call("fsMove", { from, to, recurse: true });
    this.opened.delete(to);
    if (file && this.opened.delete(from)) this.opened.set(to, Object.assign(file, { path: to }));
  }

  private call<Result>(method: string, params: unknown): Result {
    const reply = this.callEngine(method, params);
    if (typeof reply !== "string") return reply as Result;
    const outcome = JSON.parse(reply);
    if ("error" in outcome) throw this.toError(outcome.error);
    return outcome.result;
  }
}
