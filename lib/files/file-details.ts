/** A file's details in the form that Spark reports them. */
import { toMicros } from "@/lib/formats/values/dates";
import type { DataFile } from "./listing";

/** Spaces and the like are escaped, but letters of any script are not. */
export const asUri = (path: string): string => path.replace(/[\s"#%<>?[\\\]^`{|}]/g, encodeURIComponent);

export const modifiedMicros = ({ modifiedAt }: DataFile): bigint => toMicros(modifiedAt);
