/** Monaco with only the features that a cell needs. It is bundled apart from the page and loaded on first use. */
import "monaco-editor/features/bracketMatching/register.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/codicon/register.js";
import "monaco-editor/features/comment/register.js";
import "monaco-editor/features/hover/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/features/multicursor/register.js";
import "monaco-editor/features/placeholderText/register.js";
import "monaco-editor/features/snippet/register.js";
import "monaco-editor/features/wordOperations/register.js";
import "monaco-editor/editor/contrib/suggest/browser/suggestController.js";
import "monaco-editor/languages/definitions/python/register.js";
import "monaco-editor/languages/definitions/sql/register.js";
import { editor, Range, Selection } from "monaco-editor/editor/editor.api.js";
import { METRICS, type EditorOptions, type EditorSettings, type EditorTheme, type LiveEditor } from "./live-editor";
import { provideAssistance } from "./monaco-assistance";

globalThis.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("editor-worker.js", import.meta.url), { type: "module" }),
};

const NUMBERS_WIDTH = 24;

const FIXED_OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  theme: "bronze",
  fontSize: METRICS.fontSize,
  lineHeight: METRICS.lineHeight,
  padding: { top: METRICS.top, bottom: METRICS.bottom },
  lineNumbersMinChars: 3,
  automaticLayout: true,
  detectIndentation: false,
  editContext: false,
  fixedOverflowWidgets: true,
  folding: false,
  glyphMargin: false,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  renderLineHighlight: "none",
  guides: { indentation: false },
  scrollBeyondLastLine: false,
  scrollbar: {
    vertical: "hidden",
    horizontal: "hidden",
    verticalScrollbarSize: METRICS.right,
    handleMouseWheel: false,
  },
  // Wraps where the browser wraps the editor at rest.
  wordWrap: "on",
  wrappingIndent: "none",
  wordWrapBreakAfterCharacters: " \t-?",
  wordWrapBreakBeforeCharacters: "",
  wordBasedSuggestions: "off",
  quickSuggestions: { other: true, strings: true, comments: false },
  acceptSuggestionOnEnter: "off",
};

const models = new WeakMap<object, editor.ITextModel>();

export function mountEditor(host: HTMLElement, options: EditorOptions): LiveEditor {
  const model = models.get(options.historyKey) ?? createModel(options);
  const view = editor.create(host, { ...FIXED_OPTIONS, model, fontFamily: getComputedStyle(host).fontFamily });
  const errorMark = view.createDecorationsCollection();
  let currentLanguage = options.language;
  const stopAssisting = provideAssistance(options, () => currentLanguage);
  let isUpdating = false;
  let appliedLook = "";

  function update({ value, language, label, placeholder, showsLineNumbers, errorLine }: EditorSettings): void {
    if (value !== model.getValue()) {
      isUpdating = true;
      model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null);
      isUpdating = false;
    }
    const look = JSON.stringify([language, label, showsLineNumbers, errorLine]);
    if (look === appliedLook) return;
    appliedLook = look;
    currentLanguage = language;
    editor.setModelLanguage(model, language === "python" || language === "sql" ? language : "plaintext");
    view.updateOptions({
      ariaLabel: `${label}. Press Escape to leave the editor.`,
      placeholder,
      lineNumbers: showsLineNumbers ? "on" : "off",
      lineDecorationsWidth: METRICS.gutter - (showsLineNumbers ? NUMBERS_WIDTH : 0),
      quickSuggestions: language !== "markdown" && FIXED_OPTIONS.quickSuggestions,
    });
    const mark = { isWholeLine: true, className: "error-line", marginClassName: "error-line" };
    errorMark.set(errorLine ? [{ range: new Range(errorLine, 1, errorLine, 1), options: mark }] : []);
  }

  function fitContent(): void {
    host.style.height = `${view.getContentHeight()}px`;
    view.layout();
  }

  /** The page scrolls rather than the editor, so Monaco cannot do this itself. */
  function revealCursor(): void {
    requestAnimationFrame(() => host.querySelector(".cursor")?.scrollIntoView({ block: "nearest" }));
  }

  update(options);
  fitContent();
  const { anchor, head } = options.selection;
  view.setSelection(Selection.fromPositions(model.getPositionAt(anchor), model.getPositionAt(head)));
  view.onDidContentSizeChange(({ contentHeightChanged }) => contentHeightChanged && fitContent());
  view.onDidChangeCursorPosition(({ source }) => source === "keyboard" && revealCursor());
  acceptChosenSuggestionsOnEnter(view);
  view.onDidChangeModelContent(() => isUpdating || options.onChange(model.getValue()));

  return {
    update,
    focus: () => view.focus(),
    selection() {
      const current = view.getSelection() ?? new Selection(1, 1, 1, 1);
      return { anchor: model.getOffsetAt(current.getSelectionStart()), head: model.getOffsetAt(current.getPosition()) };
    },
    dispose() {
      stopAssisting();
      errorMark.clear();
      view.dispose();
      host.style.height = "";
    },
  };
}

/** Tab takes the first suggestion. Enter takes only one that was asked for or moved to, and is otherwise a new line. */
function acceptChosenSuggestionsOnEnter(view: editor.IStandaloneCodeEditor): void {
  let isChoosing = false;
  function setChoosing(next: boolean): void {
    if (next !== isChoosing) view.updateOptions({ acceptSuggestionOnEnter: next ? "on" : "off" });
    isChoosing = next;
  }
  view.onKeyDown(({ code, ctrlKey }) => {
    if (code === "ArrowDown" || code === "ArrowUp" || (code === "Space" && ctrlKey)) setChoosing(true);
  });
  view.onDidChangeModelContent(() => setChoosing(false));
}

function createModel({ historyKey, value }: EditorOptions): editor.ITextModel {
  const model = editor.createModel(value);
  model.setEOL(editor.EndOfLineSequence.LF);
  model.updateOptions({ tabSize: 4, insertSpaces: true });
  models.set(historyKey, model);
  return model;
}

export function forgetHistory(historyKey: object): void {
  models.get(historyKey)?.dispose();
  models.delete(historyKey);
}

const TOKEN_COLOURS = {
  "": "--text",
  keyword: "--code-keyword",
  "operator.sql": "--code-keyword",
  "predefined.sql": "--code-keyword",
  string: "--code-string",
  "string.sql": "--code-string",
  number: "--code-number",
  tag: "--code-number",
  comment: "--code-comment",
};

const PART_COLOURS = {
  "editor.background": "--surface-raised",
  "editor.foreground": "--text",
  "editor.placeholder.foreground": "--code-comment",
  "editor.selectionBackground": "--code-selection",
  "editor.inactiveSelectionBackground": "--accent-soft",
  "editorBracketHighlight.foreground1": "--text",
  "editorBracketHighlight.foreground2": "--text",
  "editorBracketHighlight.foreground3": "--text",
  "editorBracketMatch.background": "--accent-soft",
  "editorBracketMatch.border": "--border-strong",
  "editorCursor.foreground": "--accent",
  "editorLineNumber.foreground": "--code-comment",
  "editorLineNumber.activeForeground": "--text",
  "editorWidget.background": "--surface-raised",
  "editorWidget.border": "--border-strong",
  "editorSuggestWidget.selectedBackground": "--accent-soft",
  "editorSuggestWidget.selectedForeground": "--text",
  "editorSuggestWidget.selectedIconForeground": "--accent",
  "editorSuggestWidget.highlightForeground": "--accent",
  "editorSuggestWidget.focusHighlightForeground": "--accent",
};

export function applyTheme({ isDark, colour }: EditorTheme): void {
  editor.defineTheme("bronze", {
    base: isDark ? "vs-dark" : "vs",
    inherit: false,
    rules: Object.entries(TOKEN_COLOURS).map(([token, name]) => ({ token, foreground: colour(name).slice(1) })),
    colors: Object.fromEntries(Object.entries(PART_COLOURS).map(([part, name]) => [part, colour(name)])),
  });
  editor.setTheme("bronze");
}
