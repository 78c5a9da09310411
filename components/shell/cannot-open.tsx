import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "./page";

const WAYS_BACK = { "/": "Go to the home page", "/teach/": "Back to teaching" };

interface CannotOpenProps {
  what: "lesson" | "notebook";
  back: keyof typeof WAYS_BACK;
  /** Undefined while it is still loading, when nothing is shown. */
  problem?: string;
}

export function CannotOpen({ what, back, problem }: CannotOpenProps): ReactNode {
  const title = `This ${what} cannot be opened`;
  return (
    problem && (
      <Page>
        <h1 className="visually-hidden">Not opened</h1>
        <EmptyState icon={FileQuestion} title={title} actions={<ButtonLink href={back}>{WAYS_BACK[back]}</ButtonLink>}>
          {problem}
        </EmptyState>
      </Page>
    )
  );
}
