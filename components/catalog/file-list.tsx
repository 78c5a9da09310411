"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { FileText, Folder } from "lucide-react";
import { useMemo, useRef, type ReactNode } from "react";
import { formatBytes } from "@/components/ui/format";
import { countOf } from "@/lib/common/text";
import type { FileInfo } from "@/lib/files/operations";
import styles from "./catalog.module.css";

const ROW_HEIGHT = 34;

/** A folder's entries, folders first. Only those in view are in the page. */
export function FileList({ entries, onOpen }: { entries: FileInfo[]; onOpen(entry: FileInfo): void }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const sorted = useMemo(() => entries.toSorted((a, b) => Number(b.isDirectory) - Number(a.isDirectory)), [entries]);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoised on the virtualizer
  const virtualizer = useVirtualizer({
    count: sorted.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });

  return (
    <>
      <div ref={scroller} className={styles.fileList}>
        <ul aria-label="Files" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const entry = sorted[index];
            const Icon = entry.isDirectory ? Folder : FileText;
            return (
              <li key={entry.name} aria-posinset={index + 1} aria-setsize={sorted.length} style={{ top: start }}>
                <button type="button" className={styles.entry} title={entry.name} onClick={() => onOpen(entry)}>
                  <Icon size={15} aria-hidden />
                  <span>{entry.name}</span> {!entry.isDirectory && <small>{formatBytes(entry.size)}</small>}
                </button>
              </li>
            );
          })}
        </ul>
      </div>
      <small className={styles.caption}>{countOf(sorted.length, "item")}</small>
    </>
  );
}
