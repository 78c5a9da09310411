"use client";

import { useId, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useTask } from "@/components/ui/use-task";
import styles from "./catalog.module.css";

interface FormDialogProps {
  title: string;
  wide?: boolean;
  /** The dialog stays open, with the error and all that was typed, when this rejects. */
  onSave(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

function FormDialog({ onSave, children, ...dialog }: FormDialogProps): ReactNode {
  const formId = useId();
  const task = useTask();
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" disabled={task.isBusy}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={actions}>
      <form
        id={formId}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          task.run(() => onSave().then(() => void dialog.onClose()));
        }}
      >
        {children}
        {task.outcome}
      </form>
    </Dialog>
  );
}

function NameField({ value, onChange }: { value: string; onChange(value: string): void }): ReactNode {
  return (
    <label>
      Name
      <input
        data-autofocus
        required
        pattern="(?!\.\.?$)[^\/]+"
        title="A name without slashes"
        spellCheck={false}
        autoCapitalize="off"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

type OuterProps = Pick<FormDialogProps, "title" | "onClose">;

export function NameDialog({ onSave, ...dialog }: OuterProps & { onSave(name: string): Promise<unknown> }): ReactNode {
  const [name, setName] = useState("");
  return (
    <FormDialog {...dialog} onSave={() => onSave(name)}>
      <NameField value={name} onChange={setName} />
    </FormDialog>
  );
}

interface FileDialogProps extends OuterProps {
  /** The text of the file to edit. Without it, the dialog asks for a new file's name too. */
  original?: string;
  onSave(contents: string, name: string): Promise<unknown>;
}

export function FileDialog({ original, onSave, ...dialog }: FileDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [text, setText] = useState(original ?? "");
  // A text area has only one kind of line ending, and the file must keep its own.
  const contents = original?.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
  return (
    <FormDialog {...dialog} wide onSave={() => onSave(contents, name)}>
      {original === undefined && <NameField value={name} onChange={setName} />}
      <label>
        Contents
        <textarea
          data-autofocus
          rows={14}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
    </FormDialog>
  );
}
