"use client";

import { create } from "zustand";
import { currentTheme, onThemeChange, tokenColour } from "@/components/shell/theme";
import { assetUrl } from "@/lib/common/asset-url";
import { METRICS, type EditorModule } from "@/lib/editor/live-editor";

/** Undefined until `loadMonaco` has finished. Cells are editable without it. */
export const useMonaco = create<{ monaco?: EditorModule }>(() => ({}));

let loading: Promise<void> | undefined;

/** Monaco does not support touch keyboards, so there the plain editor stays. */
export function loadMonaco(): void {
  if (matchMedia("(pointer: coarse)").matches) return;
  loading ??= fetchMonaco().catch(() => (loading = undefined));
}

async function fetchMonaco(): Promise<void> {
  const [monaco] = await Promise.all([
    import(
      /* webpackIgnore: true */ /* turbopackIgnore: true */ assetUrl("/runtime/editor.js")
    ) as Promise<EditorModule>,
    addStylesheet(assetUrl("/runtime/editor.css")),
    // Monaco measures the font once, so it must be there first.
    document.fonts.load(`${METRICS.fontSize}px ${getComputedStyle(document.body).getPropertyValue("--font-mono")}`),
  ]);
  const applyTheme = (): void => monaco.applyTheme({ isDark: currentTheme() === "dark", colour: tokenColour });
  applyTheme();
  onThemeChange(applyTheme);
  useMonaco.setState({ monaco });
}

function addStylesheet(href: string): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
}
