import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { highlight } from "@/lib/editor/highlight";
import { displayText, indentJson } from "@/lib/notebook/tables/value-text";
import type { Field } from "@/lib/sql/types/data-type";
import type { WireValue } from "@/lib/sql/values/value";
import styles from "./grid.module.css";

interface ValueDetailProps {
  field: Field;
  value: WireValue;
  onClose(): void;
}

/** One value in full, with JSON laid out over lines. */
export function ValueDetail({ field, value, onClose }: ValueDetailProps): ReactNode {
  const text = displayText(value, field.type);
  const json = indentJson(text);
  return (
    <div className={styles.detail}>
      <pre
        role="group"
        aria-label={`Value of ${field.name}`}
        tabIndex={0}
        dangerouslySetInnerHTML={{ __html: highlight(json ?? text, json && "json") }}
      />
      <IconButton size="small" label="Close the value" icon={X} onClick={onClose} />
    </div>
  );
}
