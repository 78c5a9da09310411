"use client";

import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { Button, IconButton } from "./button";
import { classNames } from "./class-names";
import styles from "./dialog.module.css";

interface DialogProps {
  title: string;
  onClose(): void;
  /** The buttons along the bottom. */
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** Modal for as long as it is rendered. An element marked `data-autofocus` gets the focus first. */
export function Dialog({ title, onClose, actions, wide, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      className={classNames(styles.dialog, wide && styles.wide)}
      onCancel={(event) => event.target === event.currentTarget && onClose()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className={styles.header}>
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </div>
      <div className={styles.body} tabIndex={0} role="group" aria-labelledby={titleId}>
        {children}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </dialog>
  );
}

interface ConfirmDialogProps extends Pick<DialogProps, "title" | "onClose" | "children"> {
  confirmLabel: string;
  onConfirm(): void;
}

/** Asks before something that cannot be undone. `onClose` is called on either answer. */
export function ConfirmDialog({ confirmLabel, onConfirm, ...dialog }: ConfirmDialogProps): ReactNode {
  function confirm(): void {
    onConfirm();
    dialog.onClose();
  }
  const actions = (
    <>
      <Button data-autofocus onClick={dialog.onClose}>
        Cancel
      </Button>
      <Button variant="danger" onClick={confirm}>
        {confirmLabel}
      </Button>
    </>
  );
  return <Dialog {...dialog} actions={actions} />;
}
