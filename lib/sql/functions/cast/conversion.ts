import type { DataType } from "../../types/data-type";
import type { Namer } from "../declare/share";
import { when } from "../declare/sql";
import type { CastMode } from "./can-cast";

/** One cast of a value that is cheap to repeat. */
export interface Conversion {
  sql: string;
  from: DataType;
  to: DataType;
  mode: CastMode;
  emit: Namer;
}

export const raisesErrors = (mode: CastMode): boolean => mode === "ansi" || mode === "assignment";

/** `attempt` gives null for a bad `source`, which then fails or stays null as `mode` says. */
export function orFail(mode: CastMode, attempt: string, source: string, failure: string): string {
  return raisesErrors(mode) ? `coalesce(${attempt}, ${when(`${source} IS NOT NULL`, failure)})` : attempt;
}
