import type { Language } from "@/lib/kernel/kernel";
import type { Output } from "@/lib/kernel/output";
import type { Compute, Widget } from "@/lib/sql/session";
import { newCell, newId } from "./cells";

export interface Cell {
  id: string;
  /** The text as typed. A first line such as `%sql` or `%md` overrides the notebook's language. */
  source: string;
  title?: string;
  outputs: Output[];
}

export interface Notebook {
  id: string;
  /** The files, tables and checkpoints that it works on. */
  workspaceId: string;
  name: string;
  /** Its folder among the workspace's notebooks: `/` or `/a/b`. */
  folder: string;
  language: Language;
  compute: Compute;
  cells: Cell[];
  /** As on Databricks, widgets and their values are saved with the notebook. */
  widgets?: Widget[];
  /** Milliseconds since 1970. */
  updatedAt: number;
}

/** The workspace that all of the learner's own notebooks share. */
export const OWN_WORKSPACE = "own";

export const UNTITLED = "Untitled notebook";

export function newNotebook(parts: Partial<Notebook> = {}): Notebook {
  return {
    id: newId(),
    workspaceId: OWN_WORKSPACE,
    name: UNTITLED,
    folder: "/",
    language: "python",
    compute: "classic",
    updatedAt: Date.now(),
    ...parts,
    cells: parts.cells?.length ? parts.cells : [newCell()],
  };
}

export function notebookPath({ folder, name }: Pick<Notebook, "folder" | "name">): string {
  return `${folder === "/" ? "" : folder}/${name}`;
}

export const notebookHref = (id: string): string => `/notebook/?id=${encodeURIComponent(id)}`;
