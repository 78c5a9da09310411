"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useId, useRef, type KeyboardEvent, type ReactNode } from "react";
import styles from "./item-list.module.css";

const ROW_HEIGHT = 28;

interface ItemListProps<Item> {
  label: string;
  items: Item[];
  visibleRows: number;
  keyOf(item: Item): string | number;
  /** The position of the item to mark and keep in view, or -1. */
  marked: number;
  /** Makes it a list to choose from, with the pointer or the arrow keys. */
  onChoose?(item: Item): void;
  children(item: Item): ReactNode;
}

/** Only the rows in view are in the page, and the list is one tab stop however long it is. */
export function ItemList<Item>({
  label,
  items,
  visibleRows,
  keyOf,
  marked,
  onChoose,
  children,
}: ItemListProps<Item>): ReactNode {
  const listId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is memoised on the virtualizer
  const virtualizer = useVirtualizer({
    count: items.length,
    // Measuring forces a layout, which rows that all fit can do without.
    getScrollElement: () => (items.length > visibleRows ? scroller.current : null),
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    initialRect: { width: 0, height: visibleRows * ROW_HEIGHT },
  });
  useEffect(() => {
    if (marked >= 0) virtualizer.scrollToIndex(marked);
  }, [marked, virtualizer]);
  if (items.length === 0) return null;

  function onKeyDown(event: KeyboardEvent): void {
    const moves = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -visibleRows,
      PageDown: visibleRows,
      Home: -Infinity,
      End: Infinity,
    };
    const move = moves[event.key as keyof typeof moves] as number | undefined;
    if (!onChoose || move === undefined) return;
    event.preventDefault();
    onChoose(items[Math.max(0, Math.min(items.length - 1, marked + move))]);
  }

  const shown = virtualizer.getVirtualItems();
  const isMarkShown = onChoose && shown.some(({ index }) => index === marked);
  return (
    <div
      ref={scroller}
      role={onChoose ? "listbox" : "list"}
      aria-label={label}
      aria-activedescendant={isMarkShown ? `${listId}-${marked}` : undefined}
      tabIndex={0}
      className={styles.list}
      style={{ maxHeight: (visibleRows + 0.5) * ROW_HEIGHT }}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ index, start }) => (
          <div
            key={keyOf(items[index])}
            id={`${listId}-${index}`}
            role={onChoose ? "option" : "listitem"}
            aria-selected={onChoose && index === marked}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            data-marked={index === marked || undefined}
            className={styles.row}
            style={{ height: ROW_HEIGHT, translate: `0 ${start}px` }}
            onClick={() => onChoose?.(items[index])}
          >
            {children(items[index])}
          </div>
        ))}
      </div>
    </div>
  );
}
