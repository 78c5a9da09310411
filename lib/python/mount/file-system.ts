/** An Emscripten file system over the workspace, so that `open`, `os` and `shutil` reach the same files as Spark. */
import type { PyodideInterface } from "pyodide";
import { LIMITS } from "@/lib/common/limits";
import { joinPath } from "@/lib/storage/path";
import { WorkspaceFiles, type CallEngine, type OpenFile } from "./workspace-files";

/** Where each mount point leads in the workspace. */
const MOUNTS = { "/Volumes": "/Volumes", "/dbfs": "/", "/Workspace": "/Workspace" };

const FOLDER_MODE = 0o40777;
const FILE_MODE = 0o100666;

const ERRNO_BY_CONDITION: Record<string, string> = {
  FILE_NOT_FOUND: "ENOENT",
  UC_VOLUME_NOT_FOUND: "ENOENT",
  FILE_ALREADY_EXISTS: "EEXIST",
  NOT_A_DIRECTORY: "ENOTDIR",
  IS_A_DIRECTORY: "EISDIR",
  DBFS_DISABLED: "EACCES",
  LAB_STORAGE_FULL: "ENOSPC",
  LAB_LIMIT_EXCEEDED: "EFBIG",
};

interface Node {
  name: string;
  parent: Node;
  mode: number;
  id: number;
  /** Set on the root of a mount. */
  rootPath?: string;
}

interface Stream {
  node: Node;
  position: number;
  shared: { file?: OpenFile };
}

/** The part of Emscripten's `FS` that a file system uses. */
interface EmscriptenFs {
  ErrnoError: new (errno: number) => unknown;
  createNode(parent: Node | null, name: string, mode: number, device: number): Node;
  hashRemoveNode(node: Node): void;
  mkdirTree(path: string): void;
  mount(type: { mount(): Node }, options: object, path: string): void;
}

const pathOf = (node: Node): string => node.rootPath ?? joinPath(pathOf(node.parent), node.name);

export function mountWorkspace(pyodide: PyodideInterface, callEngine: CallEngine): WorkspaceFiles {
  const fs = pyodide.FS as unknown as EmscriptenFs;
  const errno = (name: string): unknown => new fs.ErrnoError(pyodide.ERRNO_CODES[name]);
  const files = new WorkspaceFiles(callEngine, ({ condition }) => errno(ERRNO_BY_CONDITION[condition] ?? "EIO"));

  /** Spark changes these files too, so Emscripten must remember none of their names. */
  function makeNode(parent: Node | null, name: string, isDirectory: boolean): Node {
    const node = fs.createNode(parent, name, isDirectory ? FOLDER_MODE : FILE_MODE, 0);
    fs.hashRemoveNode(node);
    return Object.assign(node, { node_ops: nodeOperations, stream_ops: streamOperations });
  }

  function fileOf(stream: Stream): OpenFile {
    if (!stream.shared.file) throw errno("EISDIR");
    return stream.shared.file;
  }

  const nodeOperations = {
    getattr(node: Node) {
      const stat = node.rootPath ? { size: 0, modificationTime: 0 } : files.stat(pathOf(node));
      if (!stat) throw errno("ENOENT");
      const time = new Date(stat.modificationTime);
      const blocks = { blksize: 65536, blocks: Math.ceil(stat.size / 65536) };
      const owner = { dev: 1, ino: inodeOf(pathOf(node)), nlink: 1, uid: 0, gid: 0, rdev: 0 };
      return { ...owner, ...blocks, mode: node.mode, size: stat.size, atime: time, mtime: time, ctime: time };
    },
    setattr(node: Node, { size }: { size?: number }) {
      if (size !== undefined) files.resize(files.load(pathOf(node)), size);
    },
    lookup(parent: Node, name: string) {
      const stat = files.stat(joinPath(pathOf(parent), name));
      if (!stat) throw errno("ENOENT");
      return makeNode(parent, name, stat.isDirectory);
    },
    mknod(parent: Node, name: string, mode: number) {
      const [path, isDirectory] = [joinPath(pathOf(parent), name), (mode & 0o170000) === 0o40000];
      if (isDirectory) files.makeFolder(path);
      else files.create(path);
      return makeNode(parent, name, isDirectory);
    },
    rename(node: Node, parent: Node, name: string) {
      const target = joinPath(pathOf(parent), name);
      if (target === pathOf(node)) return;
      if (files.stat(target)?.isDirectory) nodeOperations.rmdir(parent, name);
      files.move(pathOf(node), target);
      // Emscripten remembers the node again after a rename. No lookup can match this name.
      node.name = "/";
    },
    unlink: (parent: Node, name: string) => files.remove(joinPath(pathOf(parent), name)),
    rmdir(parent: Node, name: string) {
      const path = joinPath(pathOf(parent), name);
      if (files.names(path).length > 0) throw errno("ENOTEMPTY");
      files.remove(path);
    },
    readdir: (node: Node) => [".", "..", ...(files.stat(pathOf(node)) ? files.names(pathOf(node)) : [])],
  };

  const streamOperations = {
    open(stream: Stream) {
      if (stream.node.mode === FOLDER_MODE) return;
      stream.shared.file = files.load(pathOf(stream.node));
      streamOperations.dup(stream);
    },
    dup({ shared: { file } }: Stream) {
      if (file) file.users++;
    },
    close({ shared: { file } }: Stream) {
      if (!file) return;
      file.users--;
      files.save(file);
    },
    fsync: (stream: Stream) => (files.save(fileOf(stream)), 0),
    read(stream: Stream, buffer: Int8Array, offset: number, length: number, position: number) {
      const { bytes, size } = fileOf(stream);
      const part = bytes.subarray(Math.min(position, size), Math.min(position + length, size));
      buffer.set(part, offset);
      return part.length;
    },
    write(stream: Stream, buffer: Int8Array, offset: number, length: number, position: number) {
      const file = fileOf(stream);
      if (position + length > LIMITS.fileBytes) throw errno("EFBIG");
      files.resize(file, Math.max(file.size, position + length));
      file.bytes.set(new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length), position);
      return length;
    },
    llseek(stream: Stream, offset: number, whence: number) {
      const position = offset + [0, stream.position, stream.shared.file?.size ?? 0][whence];
      if (position < 0) throw errno("EINVAL");
      return position;
    },
  };

  for (const [mountPoint, rootPath] of Object.entries(MOUNTS)) {
    fs.mkdirTree(mountPoint);
    fs.mount({ mount: () => Object.assign(makeNode(null, "/", true), { rootPath }) }, {}, mountPoint);
  }
  return files;
}

/** Nodes are made anew for each lookup, but `shutil` compares inode numbers to tell whether two files are one. */
const inodes = new Map<string, number>();

function inodeOf(path: string): number {
  if (!inodes.has(path)) inodes.set(path, inodes.size + 1);
  return inodes.get(path) ?? 0;
}
