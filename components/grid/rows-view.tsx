"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { classNames } from "@/components/ui/class-names";
import type { Sorting } from "@/lib/notebook/tables/sort";
import { displayText } from "@/lib/notebook/tables/value-text";
import type { TableData } from "@/lib/sql/table-data";
import { isNumeric } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";
import styles from "./grid.module.css";
import type { ResultGridProps } from "./result-grid";
import { ValueDetail } from "./value-detail";

const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 44;
const CHARACTER_WIDTH = 7.3;
const CELL_PADDING = 26;
const VISIBLE_ROWS = 11;
const HEADER_ROW = -1;
/** More than a column can show; the detail below the grid has the rest. */
const SHOWN_CHARACTERS = 200;

interface Place {
  row: number;
  column: number;
}

interface RowsViewProps extends ResultGridProps {
  sorting?: Sorting;
  onSort(sorting: Sorting | undefined): void;
}

export const rescuedColumn = ({ schema }: TableData): number =>
  schema.fields.findIndex(({ name, type }) => type.kind === "string" && /^_?rescued?(_data)?$/i.test(name));

/** Only the rows in view are in the page. The grid is one tab stop, and the arrow keys move within it. */
export function RowsView({ table, label, sorting, onSort, isHighlighted, onCellSelect }: RowsViewProps): ReactNode {
  const { rows } = table;
  const { fields } = table.schema;
  const gridId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState<Place>();
  const [isExpanded, setExpanded] = useState(false);
  const widths = useMemo(() => columnWidths(table), [table]);
  const rescuedAt = rescuedColumn(table);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoised on the virtualizer
  const virtualizer = useVirtualizer({
    count: rows.length,
    // Measuring forces a layout, which rows that all fit can do without.
    getScrollElement: () => (rows.length > VISIBLE_ROWS ? scroller.current : null),
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: 8,
    initialRect: { width: 0, height: HEADER_HEIGHT + VISIBLE_ROWS * ROW_HEIGHT },
  });
  const shown = virtualizer.getVirtualItems();
  const idOf = ({ row, column }: Place): string => `${gridId}-${row}-${column}`;
  const isActive = (row: number, column: number): boolean => active?.row === row && active.column === column;
  const isActiveShown = active && (active.row === HEADER_ROW || shown.some(({ index }) => index === active.row));
  const activeId = isActiveShown ? idOf(active) : undefined;

  useEffect(() => {
    const cell = active && document.getElementById(`${gridId}-${HEADER_ROW}-${active.column}`);
    const view = scroller.current;
    if (!cell || !view) return;
    view.scrollLeft = Math.min(
      cell.offsetLeft,
      Math.max(view.scrollLeft, cell.offsetLeft + cell.offsetWidth - view.clientWidth),
    );
  }, [active, gridId]);

  function choose(place: Place): void {
    setActive(place);
    setExpanded(place.row !== HEADER_ROW);
    if (place.row === HEADER_ROW) onSort(nextSorting(sorting, place.column));
    else onCellSelect?.(rows[place.row], place.column);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const from = active ?? { row: HEADER_ROW, column: 0 };
    const to = movedBy(event, from);
    if (to) {
      const row = Math.max(HEADER_ROW, Math.min(rows.length - 1, to.row));
      setActive({ row, column: Math.max(0, Math.min(fields.length - 1, to.column)) });
      virtualizer.scrollToIndex(Math.max(0, row));
    } else if ((event.key === "Enter" || event.key === " ") && from.row < rows.length) choose(from);
    else if (event.key === "Escape" && isExpanded) setExpanded(false);
    else return;
    event.preventDefault();
  }

  const expanded = isExpanded && active && rows[active.row] && fields[active.column] ? active : undefined;
  const rowStyle = { gridTemplateColumns: widths.map(({ least, most }) => `minmax(${least}px, ${most}px)`).join(" ") };
  const total = widths.reduce((sum, { least }) => sum + least, 0);

  return (
    <>
      <div
        ref={scroller}
        role="grid"
        aria-label={label}
        aria-readonly
        aria-rowcount={rows.length + 1}
        aria-activedescendant={activeId}
        tabIndex={0}
        className={styles.scroller}
        style={{ maxHeight: HEADER_HEIGHT + (VISIBLE_ROWS + 0.6) * ROW_HEIGHT }}
        onKeyDown={onKeyDown}
      >
        <div role="rowgroup" className={styles.rows} style={{ height: virtualizer.getTotalSize(), minWidth: total }}>
          <div role="row" aria-rowindex={1} className={styles.headerRow} style={{ ...rowStyle, height: HEADER_HEIGHT }}>
            {fields.map(({ name, type }, column) => (
              <div
                key={column}
                id={idOf({ row: HEADER_ROW, column })}
                role="columnheader"
                aria-sort={sorting?.column === column ? sorting.direction : undefined}
                title={`${name}: ${simpleString(type)}`}
                className={classNames(isNumeric(type) && styles.number, isActive(HEADER_ROW, column) && styles.active)}
                onClick={() => choose({ row: HEADER_ROW, column })}
              >
                <strong>
                  {sorting?.column === column &&
                    (sorting.direction === "ascending" ? <ArrowUp aria-hidden /> : <ArrowDown aria-hidden />)}
                  {name}
                </strong>{" "}
                <small>{simpleString(type)}</small>
              </div>
            ))}
          </div>
          {shown.map(({ index, start }) => (
            <div
              key={index}
              role="row"
              aria-rowindex={index + 2}
              data-rescued={(rescuedAt >= 0 && rows[index][rescuedAt] !== null) || undefined}
              data-highlighted={isHighlighted?.(rows[index]) || undefined}
              className={styles.row}
              style={{ ...rowStyle, top: start, height: ROW_HEIGHT }}
            >
              {fields.map(({ type }, column) => (
                <div
                  key={column}
                  id={idOf({ row: index, column })}
                  role="gridcell"
                  className={classNames(isNumeric(type) && styles.number, isActive(index, column) && styles.active)}
                  onClick={() => choose({ row: index, column })}
                >
                  {rows[index][column] === null ? (
                    <span className={styles.null}>null</span>
                  ) : (
                    displayText(rows[index][column], type).slice(0, SHOWN_CHARACTERS)
                  )}
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
      {expanded && (
        <ValueDetail
          field={fields[expanded.column]}
          value={rows[expanded.row][expanded.column]}
          onClose={() => setExpanded(false)}
        />
      )}
    </>
  );
}

function nextSorting(current: Sorting | undefined, column: number): Sorting | undefined {
  if (current?.column !== column) return { column, direction: "ascending" };
  return current.direction === "ascending" ? { column, direction: "descending" } : undefined;
}

function movedBy({ key, ctrlKey }: KeyboardEvent, { row, column }: Place): Place | undefined {
  return {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - VISIBLE_ROWS, column },
    PageDown: { row: row + VISIBLE_ROWS, column },
    Home: { row: ctrlKey ? 0 : row, column: 0 },
    End: { row: ctrlKey ? Infinity : row, column: Infinity },
  }[key];
}

/** Judged from the rows at both ends, so that the columns hold still while the middle scrolls by. */
function columnWidths({ schema, rows }: TableData): { least: number; most: number }[] {
  const sample = [...rows.slice(0, 50), ...rows.slice(50).slice(-10)];
  return schema.fields.map(({ name, type }, column) => {
    const lengths = sample.map((row) => displayText(row[column], type).length);
    const characters = Math.max(name.length + 1, Math.min(12, simpleString(type).length), ...lengths);
    const pixels = (limit: number): number => Math.ceil(Math.min(limit, characters) * CHARACTER_WIDTH + CELL_PADDING);
    return { least: pixels(40), most: pixels(SHOWN_CHARACTERS) };
  });
}
