/** Databricks source notebooks: `.py` and `.sql` files with cells between COMMAND lines. */
import type { Language } from "@/lib/kernel/kernel";
import { magicOf } from "@/lib/kernel/magic";
import { newCell } from "../cells";
import type { Cell, Notebook } from "../notebook";

/** What a notebook file holds, whatever its format. */
export type NotebookContent = Pick<Notebook, "language" | "cells"> & Partial<Pick<Notebook, "compute" | "widgets">>;

export interface SourceNotebook extends NotebookContent {
  /** The line of the file, from 1, on which each cell's source begins. */
  firstLines: number[];
}

const COMMENT: Record<Language, string> = { python: "#", sql: "--" };
/** Older exports go on with "exported at" and a date. Markers match with any kind of space, as pasted text has. */
const HEADER = /^\s*(#|--)\sDatabricks\snotebook\ssource\b.*/;

export const SOURCE_EXTENSION: Record<Language, string> = { python: "py", sql: "sql" };

export const withPlainNewlines = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export const isSourceNotebook = (text: string): boolean => HEADER.test(withPlainNewlines(text));

/** A file without Databricks' first line is a plain script in `fallback`'s language. */
export function parseSource(fileText: string, fallback: Language = "python"): SourceNotebook {
  const text = withPlainNewlines(fileText);
  const header = HEADER.exec(text);
  const language = header ? (header[1] === "#" ? "python" : "sql") : fallback;
  const comment = COMMENT[language];
  const separator = new RegExp(`^${comment}\\sCOMMAND\\s-{10}\\s*$`);

  const lines = text.split("\n");
  const notebook: SourceNotebook = { language, cells: [], firstLines: [] };
  let start = header ? header[0].split("\n").length : 0;
  for (let end = start; end <= lines.length; end++) {
    if (end < lines.length && !separator.test(lines[end])) continue;
    const { cell, skipped } = parseCell(lines.slice(start, end), comment);
    notebook.cells.push(cell);
    notebook.firstLines.push(start + skipped + 1);
    start = end + 1;
  }
  return notebook;
}

function parseCell(lines: string[], comment: string): { cell: Cell; skipped: number } {
  const hasText = (line: string): boolean => line.trim() !== "";
  let first = Math.max(0, lines.findIndex(hasText));
  const title = new RegExp(`^${comment}\\sDBTITLE\\s\\d+,(.*)$`, "s").exec(lines[first] ?? "")?.[1];
  if (title !== undefined) first++;

  const body = lines.slice(first, lines.findLastIndex(hasText) + 1);
  const prefix = new RegExp(`^${comment}\\sMAGIC(\\s|$)`);
  const isMagic = prefix.test(body.find(hasText) ?? "");
  const source = (isMagic ? body.map((line) => line.replace(prefix, "")) : body).join("\n");
  return { cell: newCell(source, title), skipped: first };
}

export function printSource({
  language,
  cells,
}: {
  language: Language;
  cells: Omit<Cell, "id" | "outputs">[];
}): string {
  const comment = COMMENT[language];
  const printed = cells.map(({ source, title }) => {
    const heading = title ? `${comment} DBTITLE 1,${title.replace(/\s*[\r\n]\s*/g, " ")}\n` : "";
    return heading + printCell(source, language);
  });
  return `${comment} Databricks notebook source\n${printed.join(`\n\n${comment} COMMAND ----------\n\n`)}\n`;
}

function printCell(source: string, language: Language): string {
  const comment = COMMENT[language];
  // Code that looks like the format's own markers is only safe behind the MAGIC prefix.
  const hasMarkers = new RegExp(`^${comment}\\s(COMMAND\\s-{10}|MAGIC|DBTITLE)`, "m").test(source);
  if (magicOf(source) === undefined && !hasMarkers) return source;
  const lines = (magicOf(source) === undefined ? `%${language}\n${source}` : source).split("\n");
  return lines.map((line) => (line === "" ? `${comment} MAGIC` : `${comment} MAGIC ${line}`)).join("\n");
}
