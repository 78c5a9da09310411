"use client";

import { FileQuestion } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { HandInButton } from "@/components/teaching/hand-in-button";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { messageOf } from "@/lib/common/errors";
import { openLesson, type OpenedLesson } from "@/lib/lessons/open-lesson";
import { LessonScreen } from "./lesson-screen";

const MISSING = "It is not part of the course, and it has not been added in this browser.";

/** The lesson that the address names. */
export function LessonRoute(): ReactNode {
  const key = useSearchParams().get("id") ?? "";
  const [result, setResult] = useState<{ key: string; opened?: OpenedLesson; problem?: string }>();

  useEffect(() => {
    openLesson(key).then(
      (opened) => setResult({ key, opened }),
      (error: unknown) => setResult({ key, problem: messageOf(error) }),
    );
  }, [key]);

  if (result?.key !== key) return null;
  return result.opened ? (
    <LessonScreen key={key} opened={result.opened} toolbar={<HandInButton />} />
  ) : (
    <Page>
      <h1 className="visually-hidden">Lesson</h1>
      <EmptyState
        icon={FileQuestion}
        title="This lesson cannot be opened"
        actions={<ButtonLink href="/">See all lessons</ButtonLink>}
      >
        {result.problem ?? MISSING}
      </EmptyState>
    </Page>
  );
}
