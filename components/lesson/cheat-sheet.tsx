"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { InlineText } from "@/components/ui/markdown";
import { CHEAT_SHEET } from "@/lib/lessons/cheat-sheet";
import styles from "./reference.module.css";

export function CheatSheet(): ReactNode {
  return (
    <Page>
      <div className={styles.heading}>
        <h1 className={styles.title}>Auto Loader on one page</h1>
        <Button icon={Printer} onClick={() => print()}>
          Print
        </Button>
      </div>
      <div className={styles.sheet}>
        {CHEAT_SHEET.map((topic) => (
          <section key={topic.title}>
            <h2>{topic.title}</h2>
            {"code" in topic ? <CodeBlock code={topic.code} language={topic.language} /> : <Rows rows={topic.rows} />}
          </section>
        ))}
      </div>
    </Page>
  );
}

function Rows({ rows }: { rows: [string, string][] }): ReactNode {
  return (
    <dl>
      {rows.map(([name, meaning]) => (
        <div key={name}>
          <dt>
            <InlineText text={name} />
          </dt>
          <dd>
            <InlineText text={meaning} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
