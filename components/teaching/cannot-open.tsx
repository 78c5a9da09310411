import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

/** Nothing while there is no problem, that is, while the lesson loads. */
export function CannotOpen({ problem }: { problem?: string }): ReactNode {
  return (
    problem && (
      <Page>
        <h1 className="visually-hidden">Lesson</h1>
        <EmptyState
          icon={FileQuestion}
          title="This lesson cannot be opened"
          actions={<ButtonLink href="/teach/">Back to teaching</ButtonLink>}
        >
          {problem}
        </EmptyState>
      </Page>
    )
  );
}
