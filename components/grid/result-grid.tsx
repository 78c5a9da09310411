"use client";

import { ChartColumn, ChartLine, Download, Table2 } from "lucide-react";
import { lazy, memo, useMemo, useState, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { download } from "@/components/ui/download";
import { Guarded } from "@/components/ui/guarded";
import { countOf } from "@/lib/common/text";
import { numericColumns } from "@/lib/notebook/tables/chart-data";
import { tableToCsv } from "@/lib/notebook/tables/csv";
import { sortedOrder, type Sorting } from "@/lib/notebook/tables/sort";
import type { TableData } from "@/lib/sql/table-data";
import type { WireValue } from "@/lib/sql/values/value";
import styles from "./grid.module.css";
import { rescuedColumn, RowsView } from "./rows-view";

const ChartView = lazy(async () => ({ default: (await import("./chart-view")).ChartView }));

const VIEWS = [
  { id: "table", label: "Table", icon: Table2 },
  { id: "bar", label: "Bar chart", icon: ChartColumn },
  { id: "line", label: "Line chart", icon: ChartLine },
] as const;

export interface ResultGridProps {
  table: TableData;
  label?: string;
  isHighlighted?(row: WireValue[]): boolean;
  onCellSelect?(row: WireValue[], column: number): void;
}

/** A query's rows: as a sortable grid, as a chart, or as a CSV download. */
export const ResultGrid = memo(function ResultGrid({ table, label = "Result", ...rest }: ResultGridProps): ReactNode {
  const [chosenView, setView] = useState<(typeof VIEWS)[number]["id"]>("table");
  const [sorting, setSorting] = useState<Sorting>();
  const sorted = useMemo(
    () => ({ ...table, rows: sortedOrder(table, sorting).map((index) => table.rows[index]) }),
    [table, sorting],
  );
  const rescuedAt = rescuedColumn(table);
  const rescued = rescuedAt < 0 ? 0 : table.rows.filter((row) => row[rescuedAt] !== null).length;
  const canChart = table.rows.length > 0 && numericColumns(table).length > 0;
  const view = canChart ? chosenView : "table";

  return (
    <div className={styles.result}>
      {view === "table" ? (
        <RowsView table={sorted} label={label} sorting={sorting} onSort={setSorting} {...rest} />
      ) : (
        <Guarded fallback={<div className={styles.chart} />}>
          <ChartView key={JSON.stringify(table.schema)} table={sorted} kind={view} />
        </Guarded>
      )}
      <div className={styles.footer}>
        <span>
          {table.isTruncated && "First "}
          {countOf(table.rows.length, "row")}
          {table.isTruncated && "; the result has more"}
        </span>
        {rescued > 0 && <Badge tone="warning">{rescued.toLocaleString("en-US")} rescued</Badge>}
        <div className={styles.footerButtons}>
          {canChart &&
            VIEWS.map(({ id, ...look }) => (
              <IconButton key={id} size="small" aria-pressed={view === id} onClick={() => setView(id)} {...look} />
            ))}
          <IconButton
            size="small"
            label="Download as CSV"
            icon={Download}
            onClick={() => download("result.csv", tableToCsv(sorted), "text/csv")}
          />
        </div>
      </div>
    </div>
  );
});
