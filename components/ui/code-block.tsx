import type { ReactNode } from "react";
import { highlight } from "@/lib/editor/highlight";
import styles from "./markdown.module.css";

export function CodeBlock({ code, language }: { code: string; language?: string }): ReactNode {
  return <pre className={styles.codeBlock} dangerouslySetInnerHTML={{ __html: highlight(code, language) }} />;
}
