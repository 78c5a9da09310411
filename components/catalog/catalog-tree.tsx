"use client";

import { Database, Eye, Folder, HardDrive, Plus, Table2, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNotebook, useNotebookActions } from "@/components/notebook/context";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { countOf } from "@/lib/common/text";
import type { SchemaNode, TableSummary } from "@/lib/engine/requests/catalog";
import { withKind } from "@/lib/notebook/cells";
import { WORKSPACE_FILES } from "@/lib/notebook/importing/land-files";
import { isLocked } from "@/lib/notebook/state";
import { quoteIfNeeded } from "@/lib/sql/types/text";
import styles from "./catalog.module.css";
import { NameDialog } from "./file-dialogs";
import type { Go } from "./place";

export const KIND_NAMES: Record<TableSummary["kind"], string> = {
  table: "Table",
  streamingTable: "Streaming table",
  materializedView: "Materialized view",
  view: "View",
  files: "Table of files",
};

export function CatalogTree({ go }: { go: Go }): ReactNode {
  const { data: catalogs, error } = useEngineQuery("catalogTree", {});
  const { data: workspaceFiles } = useEngineQuery("fsStat", { path: WORKSPACE_FILES });
  const hasDbfs = useNotebook((state) => state.notebook.compute === "classic");
  if (error) return <Banner tone="warning">{error}</Banner>;
  if (!catalogs) return <EmptyState icon={Database} title="Opening the workspace…" />;

  const openFolder = (path: string): void => go({ kind: "folder", path, root: path });
  const schemas = catalogs
    .flatMap((catalog) => catalog.schemas.map((schema) => ({ catalog: catalog.name, schema })))
    .filter(({ schema }) => schema.name !== "default" || !isEmpty(schema));

  return (
    <div className={styles.tree}>
      {schemas.length === 0 && (
        <EmptyState icon={Database} title="No tables or volumes yet" actions={<NewVolumeButton />}>
          A volume is a folder for files. Volumes and tables appear here as your cells create them.
        </EmptyState>
      )}
      {schemas.map(({ catalog, schema }) => (
        <Group key={`${catalog}.${schema.name}`} heading={`${catalog}.${schema.name}`}>
          {schema.tables.map(({ name, kind, rowCount }) => (
            <Entry
              key={`table ${name}`}
              icon={kind === "view" ? Eye : Table2}
              name={name}
              detail={rowCount === undefined ? KIND_NAMES[kind] : countOf(rowCount, "row")}
              onOpen={() => go({ kind: "table", name: [catalog, schema.name, name] })}
            />
          ))}
          {schema.volumes.map(({ name, path }) => (
            <Entry key={path} icon={Folder} name={name} detail="Volume" onOpen={() => openFolder(path)} />
          ))}
          {isEmpty(schema) && <li className={styles.nothing}>Nothing in this schema yet</li>}
        </Group>
      ))}
      {(workspaceFiles || hasDbfs) && (
        <Group heading="Other files">
          {workspaceFiles && (
            <Entry
              icon={Folder}
              name="Workspace"
              detail="Beside your notebooks"
              onOpen={() => openFolder(WORKSPACE_FILES)}
            />
          )}
          {hasDbfs && <Entry icon={HardDrive} name="DBFS" detail="/FileStore, /tmp" onOpen={() => openFolder("/")} />}
        </Group>
      )}
    </div>
  );
}

const isEmpty = ({ tables, volumes }: SchemaNode): boolean => tables.length + volumes.length === 0;

/** Makes the volume with a cell, so that the learner sees how, and the notebook can make it again elsewhere. */
function NewVolumeButton(): ReactNode {
  const { addCell, runCells } = useNotebookActions();
  const language = useNotebook((state) => state.notebook.language);
  const locked = useNotebook(isLocked);
  const [isAsking, setAsking] = useState(false);

  async function create(name: string): Promise<void> {
    const source = withKind(`%sql\nCREATE VOLUME IF NOT EXISTS ${quoteIfNeeded(name)}`, "sql", language);
    void runCells([addCell("end", source, "command")]);
  }

  return (
    <>
      <Button size="small" icon={Plus} disabled={locked} onClick={() => setAsking(true)}>
        New volume
      </Button>
      {isAsking && <NameDialog title="New volume" onSave={create} onClose={() => setAsking(false)} />}
    </>
  );
}

function Group({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <h2>{heading}</h2>
      <ul>{children}</ul>
    </section>
  );
}

interface EntryProps {
  icon: LucideIcon;
  name: string;
  detail: string;
  onOpen(): void;
}

function Entry({ icon: Icon, name, detail, onOpen }: EntryProps): ReactNode {
  return (
    <li>
      <button type="button" className={styles.entry} onClick={onOpen}>
        <Icon size={15} aria-hidden />
        <span>{name}</span> <small>{detail}</small>
      </button>
    </li>
  );
}
