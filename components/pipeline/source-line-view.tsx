"use client";

import type { ReactNode } from "react";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import type { LineRequest } from "@/lib/autoloader/picture/source-line";
import { nameOf } from "@/lib/storage/path";
import styles from "./drawer.module.css";
import { useSteady } from "./use-steady";

export function SourceLineView(request: LineRequest): ReactNode {
  const { data, error } = useEngineQuery("sourceLine", request);
  const line = useSteady(data);
  const problem = error ?? line?.problem;
  if (problem || !line) return <p className={styles.aside}>{problem ?? "Finding the line…"}</p>;
  const wanted = line.lines.find(({ isWanted }) => isWanted);
  return (
    <figure className={styles.source}>
      <figcaption aria-live="polite">
        From line {wanted?.number} of <code>{nameOf(line.path)}</code>
      </figcaption>
      {line.lines.map(({ number, text, isWanted }) => (
        <div key={number}>
          <span>{number}</span> {isWanted ? <mark>{text}</mark> : <code>{text}</code>}
        </div>
      ))}
    </figure>
  );
}
