"use client";

import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
} from "react";
import { classNames } from "@/components/ui/class-names";
import { highlightLines } from "@/lib/editor/highlight";
import {
  METRICS,
  type EditorOptions,
  type EditorSettings,
  type LiveEditor,
  type TextSelection,
} from "@/lib/editor/live-editor";
import styles from "./code-editor.module.css";
import { loadMonaco, useMonaco } from "./use-monaco";

export interface EditorHandle {
  focus(): void;
  selectedText(): string;
}

interface CodeEditorProps extends EditorSettings, Pick<EditorOptions, "request" | "earlierCode" | "onChange"> {
  ref?: Ref<EditorHandle>;
  /** Whether this is the one editor that is being typed in. */
  isActive: boolean;
  readOnly: boolean;
}

const SIZES = Object.fromEntries(Object.entries(METRICS).map(([name, pixels]) => [`--${name}`, `${pixels}px`]));

/**
 * At rest, a transparent text area over coloured text: cheap enough for hundreds of cells, and
 * editable from the first paint. Monaco takes its place, selection and all, while it is active.
 */
export function CodeEditor({ ref, isActive, readOnly, ...settings }: CodeEditorProps): ReactNode {
  const { label, value, placeholder, onChange } = settings;
  const textArea = useRef<HTMLTextAreaElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const live = useRef<LiveEditor>(undefined);
  // A drag or an accent that is half done must end in the text area where it began.
  const [isMidGesture, setMidGesture] = useState(false);
  const monaco = useMonaco((state) => (isActive && !isMidGesture ? state.monaco : undefined));
  const latest = useEffectEvent(() => settings);

  useLayoutEffect(() => {
    const area = textArea.current;
    if (!monaco || !host.current || !area) return;
    const hadFocus = document.activeElement === area;
    const editor = monaco.mountEditor(host.current, {
      ...latest(),
      historyKey: textArea,
      selection: selectionOf(area),
      onChange: (text) => latest().onChange(text),
    });
    if (hadFocus) editor.focus();
    live.current = editor;
    return () => {
      const { head } = editor.selection();
      live.current = undefined;
      editor.dispose();
      area.setSelectionRange(head, head);
    };
  }, [monaco]);

  useLayoutEffect(() => live.current?.update(settings));
  useEffect(() => () => useMonaco.getState().monaco?.forgetHistory(textArea), []);

  useImperativeHandle(ref, () => ({
    focus: () => (live.current ?? textArea.current)?.focus(),
    selectedText() {
      const { anchor = 0, head = 0 } =
        live.current?.selection() ?? (textArea.current && selectionOf(textArea.current)) ?? {};
      return value.substring(anchor, head);
    },
  }));

  // A cell that is entered by keyboard starts at its end, past any magic line.
  useLayoutEffect(() => textArea.current?.setSelectionRange(latest().value.length, latest().value.length), []);

  function beginPointerGesture(): void {
    const gesture = new AbortController();
    const end = (): void => {
      gesture.abort();
      setMidGesture(false);
    };
    addEventListener("pointerup", end, gesture);
    addEventListener("pointercancel", end, gesture);
    setMidGesture(true);
  }

  return (
    <div className={styles.editor} style={SIZES as CSSProperties} onPointerEnter={readOnly ? undefined : loadMonaco}>
      <div hidden={monaco !== undefined}>
        {!monaco && <ColouredLines {...settings} />}
        <textarea
          ref={textArea}
          aria-label={label}
          aria-description={readOnly ? undefined : "Press Escape to leave the editor."}
          className={styles.input}
          value={value}
          placeholder={readOnly ? undefined : placeholder}
          readOnly={readOnly}
          tabIndex={-1}
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          autoCorrect="off"
          onChange={(event) => onChange(event.target.value)}
          onFocus={readOnly ? undefined : loadMonaco}
          onKeyDown={readOnly ? undefined : indent}
          onPointerDown={beginPointerGesture}
          onCompositionStart={() => setMidGesture(true)}
          onCompositionEnd={() => setMidGesture(false)}
        />
      </div>
      <div ref={host} />
    </div>
  );
}

function ColouredLines({ value, language, errorLine, showsLineNumbers }: EditorSettings): ReactNode {
  const html = useMemo(() => {
    const lines = highlightLines(value, language).map(
      (line, index) => `<div${index + 1 === errorLine ? ' class="error-line"' : ""}>${line}</div>`,
    );
    return { __html: lines.join("") };
  }, [value, language, errorLine]);
  const className = classNames(styles.lines, showsLineNumbers && styles.numbered);
  return <div aria-hidden className={className} dangerouslySetInnerHTML={html} />;
}

function selectionOf({ selectionStart, selectionEnd, selectionDirection }: HTMLTextAreaElement): TextSelection {
  return selectionDirection === "backward"
    ? { anchor: selectionEnd, head: selectionStart }
    : { anchor: selectionStart, head: selectionEnd };
}

/** Tab indents and Enter keeps the indentation. `insertText` is the only way to do so that Undo knows about. */
function indent(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if ((event.key !== "Enter" && event.key !== "Tab") || event.shiftKey || event.nativeEvent.isComposing) return;
  const { value, selectionStart } = event.currentTarget;
  const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
  const nextLine = `\n${/^ */.exec(line)?.[0]}${line.endsWith(":") ? "    " : ""}`;
  event.preventDefault();
  document.execCommand("insertText", false, event.key === "Tab" ? "    " : nextLine);
}
