"use client";

import type { LucideIcon } from "lucide-react";
import { useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton, type ButtonLook } from "./button";
import { classNames } from "./class-names";
import styles from "./menu.module.css";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** The keys that do the same. */
  hint?: string;
  disabled?: boolean;
  isDanger?: boolean;
  /** Draws a line above the item. */
  startsGroup?: boolean;
  onSelect(): void;
}

interface MenuProps extends ButtonLook {
  label: string;
  items: MenuItem[];
  /** Shows the icon alone; `label` still names the button. */
  iconOnly?: boolean;
  /** Shown on the button in place of `label`. */
  children?: ReactNode;
}

const MARGIN = 6;

export function Menu({ label, items, iconOnly, icon, children, ...look }: MenuProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [isOpen, setOpen] = useState(false);
  const shared = {
    ...look,
    ref: button,
    "aria-haspopup": "menu" as const,
    "aria-expanded": isOpen,
    onClick: () => setOpen(!isOpen),
  };
  return (
    <>
      {iconOnly && icon ? (
        <IconButton label={label} icon={icon} {...shared} />
      ) : (
        <Button icon={icon} aria-label={children ? label : undefined} {...shared}>
          {children ?? label}
        </Button>
      )}
      {isOpen && <MenuList label={label} items={items} anchor={button} onClose={() => setOpen(false)} />}
    </>
  );
}

interface MenuListProps extends Pick<MenuProps, "label" | "items"> {
  anchor: RefObject<HTMLButtonElement | null>;
  onClose(): void;
}

function MenuList({ label, items, anchor, onClose }: MenuListProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const enabledItems = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];

  useLayoutEffect(() => {
    if (!list.current || !anchor.current) return;
    const { right, bottom } = anchor.current.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = list.current;
    style.left = `${Math.max(MARGIN, right - offsetWidth)}px`;
    style.top = `${Math.max(MARGIN, Math.min(bottom + MARGIN, innerHeight - offsetHeight - MARGIN))}px`;
    (enabledItems()[0] ?? list.current).focus({ preventScroll: true });
  }, [anchor]);

  function close(): void {
    anchor.current?.focus({ preventScroll: true });
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    const all = enabledItems();
    const at = all.findIndex((item) => item === document.activeElement);
    const target = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (target !== undefined) all.at(target)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  }

  return createPortal(
    <div
      ref={list}
      role="menu"
      aria-label={label}
      tabIndex={-1}
      className={styles.menu}
      onKeyDown={onKeyDown}
      // Safari does not focus a clicked button, which would read as leaving the menu.
      onMouseDown={(event) => event.preventDefault()}
      onBlur={({ relatedTarget, currentTarget }) => {
        if (!currentTarget.contains(relatedTarget) && relatedTarget !== anchor.current) onClose();
      }}
    >
      {items.map(({ label: text, icon: Icon, hint, disabled, isDanger, startsGroup, onSelect }) => (
        <button
          key={text}
          type="button"
          role="menuitem"
          tabIndex={-1}
          disabled={disabled}
          className={classNames(styles.item, isDanger && styles.danger, startsGroup && styles.startsGroup)}
          onClick={() => {
            close();
            onSelect();
          }}
        >
          {Icon && <Icon size={15} aria-hidden />}
          {text}
          {hint && <kbd aria-hidden>{hint}</kbd>}
        </button>
      ))}
    </div>,
    document.querySelector("dialog[open]") ?? document.body,
  );
}
