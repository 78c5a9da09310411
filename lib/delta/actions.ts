/** The lines of a `_delta_log/N.json` file, named as the Delta protocol names them. */
import * as z from "zod";
import { messageOf, sparkError } from "@/lib/common/errors";
import { decodeText, encodeText } from "@/lib/common/text";
import { parseSchemaString } from "./schema-string";

const strings = z.record(z.string(), z.string());
/** Other writers put numbers and booleans where Databricks puts text. */
const texts = z.record(
  z.string(),
  z.unknown().transform((value) => (typeof value === "string" || value === null ? value : JSON.stringify(value))),
);

const succeedsIn = (parse: (text: string) => unknown) => (text: string) => {
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
};

const addFile = z.object({
  /** URL-encoded, and relative to the table. */
  path: z.string().refine(succeedsIn(decodeURIComponent)),
  partitionValues: z.record(z.string(), z.string().nullable()),
  size: z.number(),
  modificationTime: z.number(),
  dataChange: z.boolean(),
  stats: z.string().nullish(),
});

const removeFile = z.object({
  path: z.string(),
  deletionTimestamp: z.number().nullish(),
  dataChange: z.boolean(),
  size: z.number().nullish(),
});

const changeFile = addFile.pick({ path: true, partitionValues: true, size: true, dataChange: true });

const metadata = z.object({
  id: z.string(),
  description: z.string().nullish(),
  format: z.object({ provider: z.string(), options: strings }),
  schemaString: z.string().refine(succeedsIn(parseSchemaString)),
  partitionColumns: z.array(z.string()),
  configuration: strings,
  createdTime: z.number().nullish(),
});

const protocol = z.object({
  minReaderVersion: z.number(),
  minWriterVersion: z.number(),
  readerFeatures: z.array(z.string()).nullish(),
  writerFeatures: z.array(z.string()).nullish(),
});

const transaction = z.object({ appId: z.string(), version: z.number(), lastUpdated: z.number().nullish() });

const commitInfo = z.object({
  timestamp: z.number().optional(),
  userId: z.string().nullish(),
  userName: z.string().nullish(),
  operation: z.string().default("UNKNOWN"),
  operationParameters: texts.default({}),
  readVersion: z.number().nullish(),
  isolationLevel: z.string().nullish(),
  isBlindAppend: z.boolean().nullish(),
  operationMetrics: texts.default({}),
  userMetadata: z.string().nullish(),
  engineInfo: z.string().nullish(),
  /** COPY INTO's memory. It is here so that it is stored with the rows, or not at all. */
  copyInto: z.object({ files: z.array(z.string()), forgetsEarlier: z.boolean().optional() }).optional(),
  /** One file of each folder that a batch write read in full, by which a second reading is noticed. */
  readFiles: z.array(z.string()).optional(),
});

const action = z
  .object({
    commitInfo,
    protocol,
    metaData: metadata,
    txn: transaction,
    add: addFile,
    remove: removeFile,
    cdc: changeFile,
  })
  .partial();

export type AddFile = z.infer<typeof addFile>;
export type RemoveFile = z.infer<typeof removeFile>;
export type ChangeFile = z.infer<typeof changeFile>;
export type Metadata = z.infer<typeof metadata>;
export type Protocol = z.infer<typeof protocol>;
export type Transaction = z.infer<typeof transaction>;
export type CommitInfo = z.infer<typeof commitInfo>;
export type Action = z.infer<typeof action>;

export interface Commit {
  version: number;
  /** Milliseconds since 1970. */
  timestamp: number;
  info: CommitInfo;
  protocol?: Protocol;
  metadata?: Metadata;
  transactions: Transaction[];
  adds: AddFile[];
  removes: RemoveFile[];
  changeFiles: ChangeFile[];
}

export function encodeActions(actions: Action[]): Uint8Array {
  return encodeText(actions.map((each) => `${JSON.stringify(each)}\n`).join(""));
}

export function decodeActions(bytes: Uint8Array, path: string): Action[] {
  try {
    const lines = decodeText(bytes).split("\n");
    return lines.filter((line) => line.trim()).map((line) => action.parse(JSON.parse(line)));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw sparkError("DELTA_STATE_RECOVER_ERROR", `The Delta log file dbfs:${path} is damaged: ${reason}`, {
      sqlState: "XXKDS",
      cause,
    });
  }
}

export function toCommit(version: number, actions: Action[], storedAt: number): Commit {
  const info = actions.find((each) => each.commitInfo)?.commitInfo ?? commitInfo.parse({});
  return {
    version,
    timestamp: info.timestamp ?? storedAt,
    info,
    protocol: actions.findLast((each) => each.protocol)?.protocol,
    metadata: actions.findLast((each) => each.metaData)?.metaData,
    transactions: actions.flatMap((each) => each.txn ?? []),
    adds: actions.flatMap((each) => each.add ?? []),
    removes: actions.flatMap((each) => each.remove ?? []),
    changeFiles: actions.flatMap((each) => each.cdc ?? []),
  };
}

/** NaN when the file's writer recorded no statistics. */
export function recordsIn(file: AddFile): number {
  return Number(/^\{\s*"numRecords":\s*(\d+)/.exec(file.stats ?? "")?.[1]);
}

export const totalRecords = (files: AddFile[]): number => files.reduce((sum, file) => sum + recordsIn(file), 0);
export const totalBytes = (files: { size: number }[]): number => files.reduce((sum, file) => sum + file.size, 0);

/** The same for all files of one partition. */
export const partitionKey = ({ partitionValues }: AddFile): string =>
  JSON.stringify(Object.entries(partitionValues).sort());

export function dataFilePath(tablePath: string, file: { path: string }): string {
  return `${tablePath}/${decodeURIComponent(file.path)}`;
}

export const encodeFilePath = (path: string): string => path.split("/").map(encodeSegment).join("/");

const encodeSegment = (segment: string): string => encodeURIComponent(segment).replaceAll("%3D", "=");
