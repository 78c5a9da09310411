"use client";

import { useEffect, useState, type ReactNode } from "react";
import { SkipLink } from "@/components/shell/page";
import type { Tab } from "@/components/ui/tabs";
import { CellList } from "./cell-list";
import { useNotebook, useRunHooks } from "./context";
import { Notices } from "./notices";
import styles from "./notebook-screen.module.css";
import { RunAnnouncer } from "./run-announcer";
import { SidePanel } from "./side-panel";
import { Toolbar } from "./toolbar";
import { UndoDelete } from "./undo-delete";
import { WidgetBar } from "./widget-bar";

export interface NotebookScreenProps {
  /** In place of the box that renames the notebook. */
  title?: ReactNode;
  /** More controls, before the run buttons. */
  toolbar?: ReactNode;
  /** A column to the left of the cells. */
  outline?: ReactNode;
  /** More tabs for the side panel. */
  panelTabs?: Tab[];
  /** The tab that is open at first where the window has room, or null for none. */
  initialPanel?: string | null;
  /** The cells, laid out as the screen likes. */
  children?: ReactNode;
}

const HAS_ROOM_FOR_PANEL = "(min-width: 1100px)";
const IS_TABLET_OR_WIDER = "(min-width: 700px)";

export function NotebookScreen(props: NotebookScreenProps): ReactNode {
  const { title, toolbar, outline, panelTabs, initialPanel = "pipeline", children } = props;
  const [tab, setTab] = useState(initialPanel ?? "pipeline");
  const [isPanelOpen, setPanelOpen] = usePanelOpen(initialPanel !== null);

  return (
    <div className={styles.screen}>
      <DocumentTitle />
      <SkipLink />
      <Toolbar
        title={title}
        extras={toolbar}
        isPanelOpen={isPanelOpen}
        onTogglePanel={() => setPanelOpen(!isPanelOpen)}
      />
      <div className={styles.body}>
        {outline && <div className={styles.outline}>{outline}</div>}
        <main id="main" className={styles.main}>
          <Notices />
          <WidgetBar />
          <div className={styles.scroller}>
            <div className={styles.column}>{children ?? <CellList />}</div>
          </div>
          <UndoDelete />
          <RunAnnouncer />
        </main>
        {isPanelOpen && <SidePanel extraTabs={panelTabs} selected={tab} onSelect={setTab} />}
      </div>
    </div>
  );
}

/** On a tablet the panel waits until a stream gives it something to show. The learner's own choice always holds. */
function usePanelOpen(opensItself: boolean): [boolean, (isOpen: boolean) => void] {
  const [choice, setChoice] = useState<boolean>();
  const [isDue, setDue] = useState(() => matchMedia(HAS_ROOM_FOR_PANEL).matches);
  useRunHooks({
    afterRun({ outputs }) {
      if (outputs.some(({ kind }) => kind === "stream") && matchMedia(IS_TABLET_OR_WIDER).matches) setDue(true);
    },
  });
  return [choice ?? (opensItself && isDue), setChoice];
}

function DocumentTitle(): null {
  const name = useNotebook((state) => state.notebook.name);
  useEffect(() => {
    document.title = `${name} · Bronze Lab`;
  }, [name]);
  return null;
}
