import type { editor } from "monaco-editor/editor/editor.api.js";
import type { Kernel } from "@/lib/kernel/kernel";

export function provideAssistance(_model: editor.ITextModel, _request: Kernel["request"]): () => void {
  return () => undefined;
}
