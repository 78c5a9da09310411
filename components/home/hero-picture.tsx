import { ArrowDown, Check, FileText, Folder, ListChecks, Table2, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import styles from "./hero-picture.module.css";

const DESCRIPTION =
  "Three files have landed. The checkpoint lists two as loaded, so only the third goes into the table.";

/** An illustration of the one idea that the lessons build on. */
export function HeroPicture(): ReactNode {
  return (
    <div role="img" aria-label={DESCRIPTION} className={styles.picture}>
      <Stage icon={Folder} name="Landing folder">
        <Chip icon={Check} text="a.csv" />
        <Chip icon={Check} text="b.csv" />
        <Chip icon={FileText} text="c.csv" isNew />
      </Stage>
      <Step text="which files are new?" />
      <Stage icon={ListChecks} name="Checkpoint">
        <Chip text="batch 0: a, b" />
        <Chip text="batch 1: c" isNew />
      </Stage>
      <Step text="each row exactly once" />
      <Stage icon={Table2} name="Bronze table">
        <Chip text="5 rows" />
        <Chip text="+3" isNew />
        <Badge tone="warning">1 rescued</Badge>
      </Stage>
    </div>
  );
}

function Stage({ icon: Icon, name, children }: { icon: LucideIcon; name: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.stage}>
      <Icon size={17} />
      <strong>{name}</strong>
      {children}
    </div>
  );
}

function Step({ text }: { text: string }): ReactNode {
  return (
    <div className={styles.step}>
      <ArrowDown size={17} /> {text}
    </div>
  );
}

function Chip({ icon: Icon, text, isNew }: { icon?: LucideIcon; text: string; isNew?: boolean }): ReactNode {
  return (
    <span className={isNew ? styles.newChip : styles.chip}>
      {Icon && <Icon size={12} />}
      {text}
    </span>
  );
}
