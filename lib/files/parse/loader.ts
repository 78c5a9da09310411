import { asUri } from "@/lib/formats/file-details";
import type { Span } from "@/lib/formats/lines";
import { rescueEnding, type RescueEnding } from "@/lib/formats/rescue";
import type { DataType } from "@/lib/sql/types/data-type";
import type { DataFile } from "../listing";
import type { ReadPlan } from "../read-plan";

export interface InputFile extends DataFile {
  /** Its position among all the files of the load. */
  number: number;
  /** The JSON members for its folder values that do not fit their partition columns. */
  rescuedFolders?: string;
}

export interface RowCounts {
  rows: number;
  rescued: number;
}

/** Parsed rows: the layout's columns, any corrupt-record and rescue columns, then the number of each row's file. */
export interface Chunk {
  /** Arrow IPC. */
  stream: Uint8Array;
  rowCount: number;
  /** The types of the layout's columns, where Parquet files hold them in others than were asked for. */
  foundTypes?: DataType[];
}

/** Turns files into chunks, many files to a chunk. */
export interface Loader {
  add(bytes: Uint8Array, file: InputFile, span: Span): RowCounts;
  /** It may follow an `add` that threw, and then gives the rows before the fault. */
  finish(): Chunk[];
}

export const endingOf = ({ pathPrefix }: ReadPlan, file: InputFile): RescueEnding =>
  rescueEnding(pathPrefix + asUri(file.path), file.rescuedFolders);
