import type { ReactNode } from "react";
import styles from "./teaching.module.css";

export function NameField({ value, onChange }: { value: string; onChange(name: string): void }): ReactNode {
  return (
    <label className={styles.field}>
      Your name, as your teacher knows it
      <input
        data-autofocus
        required
        maxLength={100}
        autoComplete="name"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
