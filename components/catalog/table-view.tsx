"use client";

import { Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useEngine, useEngineQuery } from "@/components/notebook/use-engine-query";
import { Badge } from "@/components/ui/badge";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { download } from "@/components/ui/download";
import { formatBytes, formatTime } from "@/components/ui/format";
import { InlineText } from "@/components/ui/markdown";
import { Tabs, type Tab } from "@/components/ui/tabs";
import { useTask } from "@/components/ui/use-task";
import { countOf } from "@/lib/common/text";
import type { TableDetails } from "@/lib/engine/requests/catalog";
import { describeSchemaChanges } from "@/lib/notebook/tables/schema-changes";
import { quoteIfNeeded, quoteName, simpleString } from "@/lib/sql/types/text";
import { KIND_NAMES } from "./catalog-tree";
import styles from "./catalog.module.css";
import type { Go } from "./place";
import { PlaceHeader } from "./place-header";
import { SampleRows } from "./sample-rows";

const VERSIONS_AT_A_TIME = 50;

export function TableView({ name, go }: { name: string[]; go: Go }): ReactNode {
  const request = useEngine();
  const task = useTask();
  const { data: details, error } = useEngineQuery("tableDetails", { name });
  const [tab, setTab] = useState("columns");
  const isDelta = details?.version !== undefined;
  const save = async (): Promise<undefined> => void download(`${name[2]}.zip`, await request("tableZip", { name }));

  const tabs: Tab[] = [
    { id: "columns", label: "Columns", content: details && <Columns details={details} /> },
    { id: "rows", label: "Rows", content: <SampleRows source={name.map(quoteName).join(".")} /> },
    ...(isDelta ? [{ id: "history", label: "History", content: <History name={name} /> }] : []),
  ].map((each) => ({ ...each, content: <div className={styles.tabContent}>{each.content}</div> }));

  return (
    <div className={styles.place}>
      <PlaceHeader title={name[2]} address={name.map(quoteIfNeeded).join(".")} onBack={() => go(undefined)}>
        {isDelta && (
          <Button size="small" icon={Download} disabled={task.isBusy} onClick={() => task.run(save)}>
            Download as zip
          </Button>
        )}
        {details && <small className={styles.caption}>{summarise(details)}</small>}
      </PlaceHeader>
      {task.outcome}
      {error && <Banner tone="warning">{error}</Banner>}
      {details && <Tabs label="Table" tabs={tabs} selected={tab} onSelect={setTab} />}
    </div>
  );
}

function summarise({ kind, rowCount, sizeInBytes }: TableDetails): string {
  const rows = rowCount !== undefined && countOf(rowCount, "row");
  return [KIND_NAMES[kind], rows, sizeInBytes !== undefined && formatBytes(sizeInBytes)].filter(Boolean).join(" · ");
}

function Columns({ details: { columns, partitionColumns, comment, queryText } }: { details: TableDetails }): ReactNode {
  return (
    <>
      {comment && <p>{comment}</p>}
      <table aria-label="Columns" className={styles.columns}>
        <tbody>
          {columns.map(({ name, type, nullable }, index) => (
            <tr key={index}>
              <th scope="row">
                {name} {partitionColumns.includes(name) && <Badge>partition</Badge>}
              </th>
              <td>
                {simpleString(type)}
                {!nullable && " not null"}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {queryText && <CodeBlock code={queryText} language="sql" />}
    </>
  );
}

function History({ name }: { name: string[] }): ReactNode {
  const { data: versions = [], error } = useEngineQuery("tableHistory", { name });
  const [shown, setShown] = useState(VERSIONS_AT_A_TIME);
  if (error) return <Banner tone="warning">{error}</Banner>;
  return (
    <>
      <ol aria-label="Versions" className={styles.history}>
        {versions.slice(0, shown).map(({ version, operation, timestamp, rowCount, schema }, index) => {
          const earlier = versions.at(index + 1);
          const changes = earlier ? describeSchemaChanges(earlier.schema, schema) : [];
          return (
            <li key={version}>
              <Badge tone="accent">v{version}</Badge> <span>{operation}</span>{" "}
              <small>
                {rowCount !== undefined && `${countOf(rowCount, "row")} in all · `}
                {formatTime(timestamp)}
              </small>
              {changes.length > 0 && (
                <ul>
                  {changes.map((change) => (
                    <li key={change}>
                      <InlineText text={change} />
                    </li>
                  ))}
                </ul>
              )}
            </li>
          );
        })}
      </ol>
      {versions.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + VERSIONS_AT_A_TIME)}>
          Show earlier versions
        </Button>
      )}
    </>
  );
}
