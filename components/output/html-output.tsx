"use client";

import DOMPurify from "dompurify";
import { useMemo, useState, type ReactNode } from "react";
import { describeLinkedImages } from "@/components/ui/render-markdown";
import styles from "./output.module.css";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";
const HEAD = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><base target="_blank">
<style>body { margin: 12px; font: 14px/1.5 system-ui, sans-serif; color: #222 }</style>`;

/**
 * `displayHTML`. Saved outputs show as soon as a notebook opens, whoever wrote it, so the
 * frame runs no script and fetches nothing. It shares our origin only so that it can be measured.
 */
export function HtmlOutput({ html }: { html: string }): ReactNode {
  const [height, setHeight] = useState(48);
  const page = useMemo(() => pageOf(html), [html]);
  return (
    <>
      <iframe
        title="HTML output"
        sandbox="allow-same-origin allow-popups allow-popups-to-escape-sandbox"
        className={styles.frame}
        style={{ height }}
        srcDoc={page}
        onLoad={(event) => setHeight(event.currentTarget.contentDocument?.documentElement.scrollHeight ?? height)}
      />
      {/<script/i.test(html) && (
        <small className={styles.caption}>Bronze Lab does not run scripts in HTML output.</small>
      )}
    </>
  );
}

function pageOf(html: string): string {
  const body = DOMPurify.sanitize(html, { FORCE_BODY: true, RETURN_DOM: true }) as HTMLElement;
  describeLinkedImages(body);
  return `<!doctype html>${HEAD}${body.innerHTML}`;
}
