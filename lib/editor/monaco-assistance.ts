/** Offers our completion and hover help through Monaco's own widgets. */
import { languages, Range, type editor, type Position } from "monaco-editor/editor/editor.api.js";
import { engineKnowledge } from "./assist/engine-knowledge";
import type { Suggestion } from "./assist/knowledge";
import { explain, suggest, type Place } from "./assist/suggest";
import type { EditorLanguage, EditorOptions } from "./live-editor";

const { CompletionItemKind } = languages;

const ICONS: Record<Suggestion["kind"], languages.CompletionItemKind> = {
  method: CompletionItemKind.Method,
  property: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  option: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  table: CompletionItemKind.Struct,
  column: CompletionItemKind.Field,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
};

const SUGGEST_AGAIN = { id: "editor.action.triggerSuggest", title: "Suggest" };

/** For the one live editor. Returns the function that withdraws the help. */
export function provideAssistance({ request, earlierCode }: EditorOptions, language: () => EditorLanguage): () => void {
  const knowledge = engineKnowledge(request);
  const placeOf = (model: editor.ITextModel, position: Position): Place => ({
    language: language(),
    earlierCode: earlierCode(),
    text: model.getValue(),
    offset: model.getOffsetAt(position),
  });

  const completion = languages.registerCompletionItemProvider("*", {
    triggerCharacters: [".", '"', "'", "/"],
    async provideCompletionItems(model, position) {
      const { typed, items } = await suggest(placeOf(model, position), knowledge);
      const range = Range.fromPositions(position.delta(0, -typed), position);
      const suggestions = items.map(({ label, kind, detail, help }, index) => ({
        label,
        insertText: label,
        range,
        kind: ICONS[kind],
        detail: kind === "option" ? help : detail,
        documentation: help && { value: help },
        sortText: String(index).padStart(5, "0"),
        command: kind === "folder" ? SUGGEST_AGAIN : undefined,
      }));
      return { suggestions };
    },
  });

  const hover = languages.registerHoverProvider("*", {
    async provideHover(model, position) {
      const found = await explain(placeOf(model, position), knowledge);
      if (!found) return undefined;
      const { label, detail = label, help = "" } = found;
      const heading = detail.startsWith(label) ? detail : `${label} (${detail})`;
      return { contents: [{ value: `\`\`\`\n${heading}\n\`\`\`` }, { value: help }] };
    },
  });

  return () => {
    completion.dispose();
    hover.dispose();
  };
}
