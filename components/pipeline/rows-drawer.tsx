"use client";

import { X } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { ResultGrid } from "@/components/grid/result-grid";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import { IconButton } from "@/components/ui/button";
import { InlineText } from "@/components/ui/markdown";
import type { Picture, PictureFile, PictureRows } from "@/lib/autoloader/picture/types";
import { countOf } from "@/lib/common/text";
import type { WireValue } from "@/lib/sql/values/value";
import styles from "./drawer.module.css";
import { SourceLineView } from "./source-line-view";
import { useSteady } from "./use-steady";
import { capitalized, fileStatusText } from "./wording";

/** What the drawer is open on: one file, the rescued rows, or all rows. */
export interface Focus {
  file?: string;
  onlyRescued?: boolean;
}

interface RowsDrawerProps {
  picture: Picture;
  batchCount?: number;
  file?: PictureFile;
  onlyRescued?: boolean;
  onClose(): void;
}

export function RowsDrawer({ picture, batchCount, file, onlyRescued, onClose }: RowsDrawerProps): ReactNode {
  const { id } = picture;
  const hasRows = picture.sink.table !== undefined && (!file || file.batch !== undefined);
  const { data, error } = useEngineQuery(
    "pipelineRows",
    hasRows ? { id, batchCount, file: file?.path, onlyRescued } : undefined,
  );
  const answer = useSteady(data);
  const rows = hasRows ? answer : undefined;
  const title = file?.name ?? (onlyRescued ? "Rescued rows" : "Rows");
  return (
    <section aria-label="Rows" className={styles.drawer}>
      <header>
        <h3>{file ? <code>{title}</code> : title}</h3>
        <IconButton size="small" label="Close rows" icon={X} onClick={onClose} />
      </header>
      <div className={styles.body}>
        {file && (
          <p aria-live="polite">
            <InlineText text={describe(file, picture, data ?? undefined)} />
          </p>
        )}
        {error && <p>{error}</p>}
        {rows && rows.table.rows.length > 0 && <LitRows key={title} id={id} rows={rows} opensFirst={onlyRescued} />}
      </div>
    </section>
  );
}

function LitRows({
  id,
  rows: { table, lit, rescueColumn },
  opensFirst,
}: {
  id: string;
  rows: PictureRows;
  opensFirst?: boolean;
}): ReactNode {
  const [chosen, setChosen] = useState<WireValue[]>();
  const litRows = useMemo(() => new Set(lit.map((index) => table.rows[index])), [table, lit]);
  const row = chosen ?? (opensFirst ? table.rows[0] : undefined);
  const rescued = row?.[rescueColumn];
  return (
    <>
      {row && typeof rescued === "string" ? (
        <SourceLineView id={id} rescued={rescued} row={table.schema.fields.map(({ name }, i) => [name, row[i]])} />
      ) : (
        table.rows.some((each) => each[rescueColumn]) && (
          <p className={styles.aside}>Choose a rescued row to see its line in the file.</p>
        )
      )}
      <ResultGrid
        table={table}
        label="Table rows"
        isHighlighted={(each) => litRows.has(each)}
        onCellSelect={setChosen}
      />
    </>
  );
}

function describe(file: PictureFile, picture: Picture, rows?: PictureRows): string {
  if (file.status === "new") return "The next run will load it.";
  if (file.status === "skipped") return file.detail ?? "";
  const read =
    file.rows === undefined ? "" : `: ${countOf(file.rows, "row")}${file.rescued ? `, ${file.rescued} rescued` : ""}`;
  const opening = file.status === "changed" ? "" : `${capitalized(fileStatusText(file, picture))}${read}.`;
  const gone = file.isGone && !file.detail && "It is no longer in the folder.";
  return [opening, file.detail, gone, rows && describeLit(rows)].filter(Boolean).join(" ");
}

function describeLit({ lit, precision }: PictureRows): string {
  if (lit.length === 0) return "No row of the table can be traced to it.";
  if (precision === "file") return `${lit.length === 1 ? "Its row is" : "Its rows are"} lit.`;
  return "Its whole batch is lit. To tell the files apart, keep `_metadata.file_path` in a column.";
}
