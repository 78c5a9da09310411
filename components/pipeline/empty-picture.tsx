import { BookmarkCheck, FolderInput, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./pipeline.module.css";
import { Connector, Stage } from "./stage";

export function EmptyPicture(): ReactNode {
  return (
    <div className={styles.panel}>
      <div className={styles.scroller}>
        <p className={styles.invitation}>
          Run a stream or <code>COPY INTO</code>, and watch each file find its way into the table.
        </p>
        <div className={styles.flow} data-empty>
          <Stage icon={FolderInput} title="Landing folder" hint="Files arrive here." />
          <Connector />
          <Stage icon={BookmarkCheck} title="Checkpoint" hint="Remembers which files are loaded." />
          <Connector />
          <Stage icon={Table2} title="Table" hint="Gets each file's rows once." />
        </div>
      </div>
    </div>
  );
}
