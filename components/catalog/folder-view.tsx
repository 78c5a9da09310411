"use client";

import { Ellipsis, FilePlus, FolderOpen, FolderPlus, PackagePlus, Trash2, Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { useEngine, useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";
import { ConfirmDialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { DropZone, FileButton } from "@/components/ui/file-picking";
import { Menu, type MenuItem } from "@/components/ui/menu";
import { useTask } from "@/components/ui/use-task";
import { countOf } from "@/lib/common/text";
import { generateOrders, type OrderOptions } from "@/lib/lessons/orders";
import { newId } from "@/lib/notebook/cells";
import type { ChosenFile } from "@/lib/notebook/importing/import-files";
import { existingUploads, upload } from "@/lib/notebook/importing/upload";
import { isLocked } from "@/lib/notebook/state";
import { joinPath, nameOf } from "@/lib/storage/path";
import styles from "./catalog.module.css";
import { FileDialog, NameDialog } from "./file-dialogs";
import { FileList } from "./file-list";
import { placeAbove, type FilePlace, type Go } from "./place";
import { PlaceHeader } from "./place-header";

type Question = { about: "file" | "folder" | "delete" } | { about: "replace"; files: ChosenFile[]; existing: string[] };

const ORDER_BATCHES: [label: string, options: Omit<OrderOptions, "seed">][] = [
  ["Clean orders", {}],
  ["Orders with a bad value", { faults: 1 }],
  ["Orders with a new column", { newColumn: true }],
];

export function FolderView({ place, go }: { place: FilePlace; go: Go }): ReactNode {
  const { path, root } = place;
  const request = useEngine();
  const { data: entries, error } = useEngineQuery("fsList", { path });
  const locked = useNotebook(isLocked);
  const task = useTask();
  const [question, ask] = useState<Question>();
  const close = (): void => ask(undefined);

  const store = async (files: ChosenFile[]): Promise<string> => {
    await upload(request, path, files);
    return `Uploaded ${countOf(files.length, "file")}.`;
  };

  function offer(files: ChosenFile[]): void {
    if (locked) return;
    task.run(async () => {
      const existing = await existingUploads(request, path, files);
      if (existing.length === 0) return store(files);
      ask({ about: "replace", files, existing });
    });
  }

  const orderBatches = ORDER_BATCHES.map(([label, options]): MenuItem => ({
    label,
    onSelect: () =>
      task.run(async () => {
        const { name, csv, rows } = generateOrders({ seed: newId(), ...options });
        await request("fsPut", { path: joinPath(path, name), contents: csv });
        return `Landed \`${name}\` with ${countOf(rows, "order")}.`;
      }),
  }));

  const moreActions: MenuItem[] = [
    { label: "New file", icon: FilePlus, onSelect: () => ask({ about: "file" }) },
    { label: "New folder", icon: FolderPlus, onSelect: () => ask({ about: "folder" }) },
    {
      label: "Delete this folder",
      icon: Trash2,
      isDanger: true,
      disabled: path === root,
      onSelect: () => ask({ about: "delete" }),
    },
  ];

  async function remove(): Promise<undefined> {
    await request("fsRemove", { path, recurse: true });
    go(placeAbove(place));
  }

  return (
    <DropZone
      hint={locked ? "This workspace is read-only" : "Drop to upload here"}
      className={styles.place}
      onDrop={offer}
    >
      <PlaceHeader title={nameOf(path) || "DBFS"} address={path} onBack={() => go(placeAbove(place))}>
        {!locked && (
          <>
            <Menu label="Land orders" icon={PackagePlus} size="small" items={orderBatches} />
            <FileButton label="Upload files" icon={Upload} size="small" disabled={task.isBusy} onChoose={offer}>
              Upload
            </FileButton>
            <Menu label="Folder actions" icon={Ellipsis} iconOnly size="small" items={moreActions} />
          </>
        )}
      </PlaceHeader>
      {task.outcome}
      {error && <Banner tone="warning">{error}</Banner>}
      {entries?.length === 0 ? (
        <EmptyState icon={FolderOpen} title="This folder is empty">
          {!locked && "Drop files here, or land a batch of fictional orders."}
        </EmptyState>
      ) : (
        entries && (
          <FileList
            entries={entries}
            onOpen={({ name, isDirectory }) =>
              go({ kind: isDirectory ? "folder" : "file", path: joinPath(path, name), root })
            }
          />
        )
      )}

      {question?.about === "file" && (
        <FileDialog
          title="New file"
          onSave={(contents, name) => request("fsPut", { path: joinPath(path, name), contents })}
          onClose={close}
        />
      )}
      {question?.about === "folder" && (
        <NameDialog
          title="New folder"
          onSave={(name) => request("fsMkdirs", { path: joinPath(path, name) })}
          onClose={close}
        />
      )}
      {question?.about === "delete" && (
        <ConfirmDialog
          title={`Delete ${nameOf(path)}?`}
          confirmLabel="Delete"
          onConfirm={() => task.run(remove)}
          onClose={close}
        >
          <p>Everything in the folder goes with it. This cannot be undone.</p>
        </ConfirmDialog>
      )}
      {question?.about === "replace" && (
        <ConfirmDialog
          title={`Replace ${question.existing.length === 1 ? question.existing[0] : countOf(question.existing.length, "file")}?`}
          confirmLabel="Replace"
          onConfirm={() => task.run(() => store(question.files))}
          onClose={close}
        >
          <p>The name is already in use here. By default, Auto Loader does not load a replaced file again.</p>
        </ConfirmDialog>
      )}
    </DropZone>
  );
}
