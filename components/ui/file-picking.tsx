"use client";

import { useRef, useState, type DragEvent, type ReactNode } from "react";
import type { ChosenFile } from "@/lib/notebook/importing/import-files";
import { Button, type ButtonLook } from "./button";
import { classNames } from "./class-names";
import styles from "./file-picking.module.css";
import { useHydrated } from "./use-hydrated";

interface FileButtonProps extends ButtonLook {
  /** Names the file input itself. */
  label: string;
  choosesFolder?: boolean;
  disabled?: boolean;
  onChoose(files: ChosenFile[]): void;
  children: ReactNode;
}

/** A button that opens the file chooser. Its input exists only once choosing a file would work. */
export function FileButton({ label, choosesFolder, onChoose, ...button }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => input.current?.click()} {...button} />
      {useHydrated() && (
        <input
          ref={input}
          type="file"
          aria-label={label}
          multiple
          hidden
          {...(choosesFolder && { webkitdirectory: "" })}
          onChange={({ target }) => {
            const files = [...(target.files ?? [])];
            target.value = "";
            if (files.length > 0) onChoose(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
          }}
        />
      )}
    </>
  );
}

interface DropZoneProps {
  /** Shown while files are held over the zone. */
  hint: string;
  className?: string;
  onDrop(files: ChosenFile[]): void;
  children: ReactNode;
}

/** Takes dropped files, and the files within dropped folders. */
export function DropZone({ hint, className, onDrop, children }: DropZoneProps): ReactNode {
  const [isOver, setOver] = useState(false);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer.types.includes("Files");
  return (
    <div
      className={classNames(styles.zone, className)}
      onDragOver={(event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={({ currentTarget, relatedTarget }) => setOver(currentTarget.contains(relatedTarget as Node))}
      onDrop={(event) => {
        if (!hasFiles(event)) return;
        event.preventDefault();
        setOver(false);
        void droppedFiles(event.dataTransfer).then(onDrop);
      }}
    >
      {children}
      {isOver && <div className={styles.hint}>{hint}</div>}
    </div>
  );
}

async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesWithin(entry) : file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesWithin(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: ChosenFile[] = [];
  // A folder is read in batches, until an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const file of (await Promise.all(batch.map(filesWithin))).flat()) files.push(file);
  }
}
