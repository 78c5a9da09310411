import type { Database } from "../runtime/database";
import { installJavaScript } from "./declare/javascript";

/** Defines what the SQL of the registry's functions and casts calls. */
export function installFunctions(db: Database): void {
  installJavaScript(db);
}
