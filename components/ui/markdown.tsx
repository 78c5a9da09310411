"use client";

import { useMemo, type ReactNode } from "react";
import styles from "./markdown.module.css";
import { renderMarkdown } from "./render-markdown";
import { useHydrated } from "./use-hydrated";

/** Sanitised Markdown. Sanitising needs a DOM, so it appears only in the browser. */
export function Markdown({ text }: { text: string }): ReactNode {
  const isHydrated = useHydrated();
  const html = useMemo(() => ({ __html: isHydrated ? renderMarkdown(text) : "" }), [text, isHydrated]);
  return <div className={styles.prose} dangerouslySetInnerHTML={html} />;
}

/** Plain text in which `backquotes` mark code. */
export function InlineText({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className={styles.inlineCode}>
        {part}
      </code>
    ),
  );
}
