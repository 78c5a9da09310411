/** What the Add menu of a lesson being written puts in it. Each is a valid example for the teacher to change. */
import { cellKind, indexOfCell, newCell } from "@/lib/notebook/cells";
import type { Cell, Notebook } from "@/lib/notebook/notebook";

export interface Template {
  label: string;
  /** Whether it is about a code cell and so must stand above it. */
  isAboveCode?: boolean;
  /** `code` is the selected cell's, when that is a code cell. */
  directives(code: string): string;
}

const indented = (text: string): string => text.replace(/^(?=.)/gm, "  ");

export const TEMPLATES: Template[] = [
  { label: "Check", directives: () => "@check Rows in the table = 5\n  SELECT count(*) FROM workspace.default.orders" },
  {
    label: "Prediction",
    isAboveCode: true,
    directives: () => "@predict How many rows will the table have?\n  SELECT count(*) FROM workspace.default.orders",
  },
  { label: "Hint", directives: () => "@hint Say what to look at first." },
  {
    label: "Exercise, with this code as its solution",
    isAboveCode: true,
    directives: (code) => `@solution\n${indented(code || "# The model solution")}`,
  },
  { label: "Definition, safe to rerun after a reload", isAboveCode: true, directives: () => "@definition" },
  {
    label: "Starting file",
    directives: () => "@file /Volumes/workspace/default/raw/orders/a.csv\n  order_id,store\n  1,NORTH",
  },
  {
    label: "Practice file, seeded by the student’s name",
    directives: () => "@practice /Volumes/workspace/default/raw/orders",
  },
  { label: "Teacher’s note", directives: () => "@teacher Students never see this." },
];

/** The cells with `template` applied at the selected one, and the new text cell's id. */
export function withTemplate(
  { cells, language }: Notebook,
  selectedId: string | undefined,
  template: Template,
): { cells: Cell[]; id: string } {
  const found = indexOfCell(cells, selectedId);
  const index = found < 0 ? cells.length - 1 : found;
  const selected = cells[index];
  const kind = cellKind(selected.source, language);
  const directives = template.directives(kind === "markdown" ? "" : selected.source);
  const added = newCell(`%md\n<!--\n${directives}\n-->`);
  if (kind === "markdown" || !template.isAboveCode)
    return { cells: cells.toSpliced(index + 1, 0, added), id: added.id };
  const starter = kind === "sql" ? `${language === "sql" ? "" : "%sql\n"}-- Your code here` : "# Your code here";
  const code = directives.startsWith("@solution") ? { ...selected, source: starter, outputs: [] } : selected;
  return { cells: cells.toSpliced(index, 1, added, code), id: added.id };
}
