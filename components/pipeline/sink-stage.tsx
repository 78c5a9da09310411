import { FolderOutput, SquareFunction, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Picture, PictureVersion } from "@/lib/autoloader/picture/types";
import { countOf } from "@/lib/common/text";
import { ItemList } from "./item-list";
import rows from "./item-list.module.css";
import { Stage } from "./stage";
import styles from "./stage.module.css";

const OTHER_SINKS = {
  files: "Each batch is written as files.",
  foreachBatch: "Each batch goes to your function, which decides what is kept.",
  memory: "Rows are kept in a temporary view, until the notebook restarts.",
  console: "Each batch is shown under its cell.",
  display: "Rows are shown under their cell.",
  noop: "Rows are computed, then thrown away.",
};

interface SinkStageProps {
  picture: Picture;
  markedBatch?: number;
  onShowRows(onlyRescued: boolean): void;
}

export function SinkStage({ picture, markedBatch, onShowRows }: SinkStageProps): ReactNode {
  const { kind, label, table } = picture.sink;
  if (kind !== "table") {
    return (
      <Stage
        icon={kind === "files" ? FolderOutput : SquareFunction}
        title="Sink"
        place={label}
        hint={OTHER_SINKS[kind]}
      />
    );
  }
  if (!table) return <Stage icon={Table2} title="Table" place={label} hint="There is no such table now." isMissing />;
  const { versions, rescued = 0 } = table;
  const summary = (
    <>
      {rescued > 0 && (
        <button
          type="button"
          className={styles.count}
          data-rescued
          title="Show the rescued rows"
          onClick={() => onShowRows(true)}
        >
          {rescued.toLocaleString("en-US")} rescued
        </button>
      )}
      <button type="button" className={styles.count} title="Show the rows" onClick={() => onShowRows(false)}>
        {countOf(table.rows, "row")}
      </button>
    </>
  );
  const marked = markedBatch === undefined ? -1 : versions.findIndex(({ batch }) => batch === markedBatch);
  return (
    <Stage icon={Table2} title="Table" place={label} summary={summary}>
      <ItemList label="Versions" items={versions} visibleRows={3} keyOf={({ version }) => version} marked={marked}>
        {(version) => <VersionRow version={version} isCopy={picture.kind === "copyInto"} />}
      </ItemList>
    </Stage>
  );
}

function VersionRow({ version, isCopy }: { version: PictureVersion; isCopy: boolean }): ReactNode {
  const { operation, rowChange, rescued, batch, newColumns } = version;
  const facts = [
    batch === undefined || isCopy ? operation : `from batch ${batch}`,
    newColumns.length > 0 && `adds ${newColumns.join(", ")}`,
  ].filter(Boolean);
  return (
    <>
      <strong className={rows.label}>Version {version.version}</strong>{" "}
      <span className={rows.facts} title={`${facts.join(", ")}: ${countOf(version.rows, "row")} in all`}>
        {facts.join(", ")}
      </span>{" "}
      {rescued > 0 && <span className={rows.rescued}>{rescued.toLocaleString("en-US")} rescued </span>}
      {rowChange !== 0 && (
        <span className={rows.change} data-falls={rowChange < 0 || undefined}>
          {rowChange > 0 ? "+" : "−"}
          {countOf(Math.abs(rowChange), "row")}
        </span>
      )}
    </>
  );
}
