"use client";

import { lazy, useState, type CSSProperties, type ReactNode } from "react";
import { EmptyPicture } from "@/components/pipeline/empty-picture";
import { Guarded } from "@/components/ui/guarded";
import { Tabs, type Tab } from "@/components/ui/tabs";
import { useNotebook } from "./context";
import styles from "./notebook-screen.module.css";

const PipelinePanel = lazy(async () => ({
  default: (await import("@/components/pipeline/pipeline-panel")).PipelinePanel,
}));
const CatalogPanel = lazy(async () => ({ default: (await import("@/components/catalog/catalog-panel")).CatalogPanel }));

/** There is nothing to draw until the engine is up, so the picture's code waits for that too. */
function PipelineTab(): ReactNode {
  const isStarting = useNotebook((state) => state.workspaceVersion === 0);
  return isStarting ? (
    <EmptyPicture />
  ) : (
    <Guarded fallback={<EmptyPicture />}>
      <PipelinePanel />
    </Guarded>
  );
}

const TABS: Tab[] = [
  { id: "pipeline", label: "Pipeline", content: <PipelineTab /> },
  { id: "catalog", label: "Catalog", content: <CatalogPanel /> },
];

const WIDTH = { least: 300, usual: 400, most: 900, step: 24 };

interface SidePanelProps {
  extraTabs?: Tab[];
  selected: string;
  onSelect(id: string): void;
}

export function SidePanel({ extraTabs = [], selected, onSelect }: SidePanelProps): ReactNode {
  const [width, setWidth] = useState<number>();
  const resize = (to: number): void => setWidth(Math.round(Math.min(WIDTH.most, Math.max(WIDTH.least, to))));
  const tabs = [...TABS, ...extraTabs].map((tab) => ({ ...tab, content: <Guarded>{tab.content}</Guarded> }));

  return (
    <aside
      aria-label="Workspace"
      className={styles.panel}
      style={{ "--panel-width": width && `${width}px` } as CSSProperties}
    >
      <div
        role="separator"
        aria-label="Side panel width"
        aria-orientation="vertical"
        aria-valuemin={WIDTH.least}
        aria-valuemax={WIDTH.most}
        aria-valuenow={width ?? WIDTH.usual}
        tabIndex={0}
        className={styles.resizer}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          if (currentTarget.hasPointerCapture(pointerId)) resize(innerWidth - clientX);
        }}
        onKeyDown={({ key }) => {
          const change = { ArrowLeft: WIDTH.step, ArrowRight: -WIDTH.step }[key];
          if (change) resize((width ?? WIDTH.usual) + change);
        }}
      />
      <Tabs label="Side panel" tabs={tabs} selected={selected} onSelect={onSelect} />
    </aside>
  );
}
