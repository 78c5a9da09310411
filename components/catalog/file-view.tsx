"use client";

import { Download, FileQuestion, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNotebook } from "@/components/notebook/context";
import { useEngine, useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { EmptyState } from "@/components/ui/empty-state";
import { formatBytes, formatTime } from "@/components/ui/format";
import { useTask } from "@/components/ui/use-task";
import { isLocked } from "@/lib/notebook/state";
import { quoteName } from "@/lib/sql/types/text";
import { nameOf } from "@/lib/storage/path";
import styles from "./catalog.module.css";
import { FileDialog } from "./file-dialogs";
import { placeAbove, type FilePlace, type Go } from "./place";
import { PlaceHeader } from "./place-header";
import { SampleRows } from "./sample-rows";

const PREVIEW_BYTES = 64 * 1024;

export function FileView({ place, go }: { place: FilePlace; go: Go }): ReactNode {
  const { path } = place;
  const name = nameOf(path);
  const request = useEngine();
  const locked = useNotebook(isLocked);
  const task = useTask();
  const { data: info } = useEngineQuery("fsStat", { path });
  const { data: head, error } = useEngineQuery("fsHead", { path, maxBytes: PREVIEW_BYTES });
  const [edited, setEdited] = useState<string>();
  const [isDeleting, setDeleting] = useState(false);
  // Saving text that did not decode in full would damage the file.
  const isEditable = head && !head.isTruncated && !head.text.includes("\uFFFD") && !head.text.includes("\0");

  async function edit(): Promise<undefined> {
    setEdited(new TextDecoder("utf-8", { ignoreBOM: true }).decode(await request("readFile", { path })));
  }

  async function remove(): Promise<undefined> {
    await request("fsRemove", { path });
    go(placeAbove(place));
  }

  const save = async (): Promise<undefined> => void download(name, await request("readFile", { path }));

  return (
    <div className={styles.place}>
      <PlaceHeader title={name} address={path} onBack={() => go(placeAbove(place))}>
        {!locked && isEditable && (
          <Button size="small" icon={Pencil} onClick={() => task.run(edit)}>
            Edit
          </Button>
        )}
        <Button size="small" icon={Download} onClick={() => task.run(save)}>
          Download
        </Button>
        {!locked && (
          <Button size="small" icon={Trash2} variant="danger" onClick={() => setDeleting(true)}>
            Delete
          </Button>
        )}
      </PlaceHeader>
      {task.outcome}
      {error && <Banner tone="warning">{error}</Banner>}
      {head && <Preview path={path} text={head.text} />}
      {info && (
        <small className={styles.caption}>
          {formatBytes(info.size)}, changed {formatTime(info.modificationTime)}
          {head?.isTruncated && ". Only its start is shown"}
        </small>
      )}

      {edited !== undefined && (
        <FileDialog
          title={`Edit ${name}`}
          original={edited}
          onSave={(contents) => request("fsPut", { path, contents, overwrite: true })}
          onClose={() => setEdited(undefined)}
        />
      )}
      {isDeleting && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          confirmLabel="Delete"
          onConfirm={() => task.run(remove)}
          onClose={() => setDeleting(false)}
        >
          <p>This cannot be undone. Rows that were loaded from it stay in their tables.</p>
        </ConfirmDialog>
      )}
    </div>
  );
}

function Preview({ path, text }: { path: string; text: string }): ReactNode {
  if (text.startsWith("PAR1")) return <SampleRows source={`parquet.${quoteName(path)}`} />;
  if (text === "" || text.includes("\0")) {
    return (
      <EmptyState icon={FileQuestion} title={text === "" ? "This file is empty" : "This file is not UTF-8 text"} />
    );
  }
  return (
    <pre role="group" aria-label="File contents" tabIndex={0} className={styles.preview}>
      {text}
    </pre>
  );
}
