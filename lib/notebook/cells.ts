/** Changes to a notebook's list of cells. Untouched cells keep their identity, so their views do not re-render. */
import type { Language } from "@/lib/kernel/kernel";
import { magicOf, splitMagic, withoutMagic } from "@/lib/kernel/magic";
import type { Cell, Notebook } from "./notebook";

/** `other` is any further magic, such as `%fs` or `%run`. */
export type CellKind = Language | "markdown" | "other";

const KIND_OF_MAGIC = new Map<string, CellKind>([
  ["python", "python"],
  ["py", "python"],
  ["sql", "sql"],
  ["md", "markdown"],
  ["md-sandbox", "markdown"],
]);

export function cellKind(source: string, language: Language): CellKind {
  return KIND_OF_MAGIC.get(splitMagic(source, language).magic) ?? "other";
}

/** `source` with the magic line that makes it a cell of `kind`. */
export function withKind(source: string, kind: Exclude<CellKind, "other">, language: Language): string {
  const body = cellKind(source, language) === "other" ? source : withoutMagic(source);
  return kind === language ? body : `%${kind === "markdown" ? "md" : kind}\n${body}`;
}

/** Part of a cell, in the same language as the whole. */
export function withMagicOf(whole: string, part: string): string {
  const magic = magicOf(whole);
  return magic === undefined || magicOf(part) !== undefined ? part : `%${magic}\n${part}`;
}

/** `randomUUID` is missing on plain HTTP, where the page must still come up to explain itself. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newCell(source = "", title?: string): Cell {
  return { id: newId(), source, ...(title ? { title } : {}), outputs: [] };
}

const positions = new WeakMap<Cell[], Map<string, number>>();

/** The cell's position, or -1. Every cell's view asks on every change, so the answers are kept per list. */
export function indexOfCell(cells: Cell[], id: string | undefined): number {
  let byId = positions.get(cells);
  if (!byId) positions.set(cells, (byId = new Map(cells.map((cell, index) => [cell.id, index]))));
  return id === undefined ? -1 : (byId.get(id) ?? -1);
}

export const findCell = (cells: Cell[], id: string | undefined): Cell | undefined => cells[indexOfCell(cells, id)];

export function updateCell(cells: Cell[], id: string, change: (cell: Cell) => Cell): Cell[] {
  const index = indexOfCell(cells, id);
  return index < 0 ? cells : cells.with(index, change(cells[index]));
}

export function moveCell(cells: Cell[], id: string, offset: number): Cell[] {
  const from = indexOfCell(cells, id);
  const to = from + offset;
  if (from < 0 || to < 0 || to >= cells.length) return cells;
  return cells.toSpliced(from, 1).toSpliced(to, 0, cells[from]);
}

export function pythonAbove({ cells, language }: Notebook, id: string): string {
  const sources = cells.slice(0, indexOfCell(cells, id)).map(({ source }) => source);
  return sources.filter((source) => cellKind(source, language) === "python").join("\n");
}
