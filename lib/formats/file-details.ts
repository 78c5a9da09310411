/** A file's details in the form that Spark reports them: the hidden column `_metadata`. */
import { field, LONG, STRING, structOf, TIMESTAMP, type DataType, type Field } from "@/lib/sql/types/data-type";
import type { Value } from "@/lib/sql/values/value";
import type { FileEntry } from "@/lib/storage/file-store";
import { nameOf } from "@/lib/storage/path";
import { toMicros } from "./values/dates";

type DataFile = Pick<FileEntry, "path" | "size" | "modifiedAt">;

/** Spaces and the like are escaped, but letters of any script are not. */
export const asUri = (path: string): string => path.replace(/[\s"#%<>?[\\\]^`{|}]/g, encodeURIComponent);

export const METADATA: [name: string, type: DataType, valueOf: (file: DataFile, prefix: string) => Value][] = [
  ["file_path", STRING, ({ path }, prefix) => prefix + asUri(path)],
  ["file_name", STRING, ({ path }) => asUri(nameOf(path))],
  ["file_size", LONG, ({ size }) => BigInt(size)],
  ["file_block_start", LONG, () => 0n],
  ["file_block_length", LONG, ({ size }) => BigInt(size)],
  ["file_modification_time", TIMESTAMP, ({ modifiedAt }) => toMicros(modifiedAt)],
];

export const METADATA_FIELD: Field = field(
  "_metadata",
  structOf(METADATA.map(([name, type]) => field(name, type, false))),
  false,
);
