/** What the page and the separately bundled Monaco agree on. */
import type { Kernel } from "@/lib/kernel/kernel";

export type EditorLanguage = "python" | "sql" | "markdown" | "plain";

/** Offsets into the text. `anchor` stays put while `head` moves. */
export interface TextSelection {
  anchor: number;
  head: number;
}

export interface EditorTheme {
  isDark: boolean;
  /** A design token's colour as `#rrggbb`. */
  colour(token: string): string;
}

export interface EditorSettings {
  label: string;
  value: string;
  language: EditorLanguage;
  placeholder?: string;
  showsLineNumbers: boolean;
  errorLine?: number;
}

export interface EditorOptions extends EditorSettings {
  /** Editors mounted with the same key share their undo history. */
  historyKey: object;
  selection: TextSelection;
  /** Lets completion ask about tables, columns and files. */
  request: Kernel["request"];
  /** The Python of the cells above. */
  earlierCode(): string;
  onChange(text: string): void;
}

export interface LiveEditor {
  update(settings: EditorSettings): void;
  focus(): void;
  selection(): TextSelection;
  dispose(): void;
}

/** The exports of monaco-entry.ts. */
export interface EditorModule {
  mountEditor(host: HTMLElement, options: EditorOptions): LiveEditor;
  forgetHistory(historyKey: object): void;
  applyTheme(theme: EditorTheme): void;
}

/** In pixels. The editor at rest and the live one share these, so that one replaces the other unnoticed. */
export const METRICS = { fontSize: 13, lineHeight: 20, gutter: 42, top: 6, bottom: 10, right: 12 } as const;
