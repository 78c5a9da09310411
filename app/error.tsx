"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return (
    <Page>
      <h1 className="visually-hidden">Error</h1>
      <EmptyState
        icon={CircleAlert}
        title="This page could not be shown"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Your saved work is safe. The cause was: {error.message}
      </EmptyState>
    </Page>
  );
}
