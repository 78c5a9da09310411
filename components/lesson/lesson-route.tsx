"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { CannotOpen } from "@/components/shell/cannot-open";
import { HandInButton } from "@/components/teaching/hand-in-button";
import { useLoaded } from "@/components/ui/use-loaded";
import { openLesson } from "@/lib/lessons/open-lesson";
import { LessonScreen } from "./lesson-screen";

const MISSING = "It is not part of the course, and it has not been added in this browser.";

/** The lesson that the address names. */
export function LessonRoute(): ReactNode {
  const key = useSearchParams().get("id") ?? "";
  const { value, problem } = useLoaded(key, async () => (await openLesson(key)) ?? Promise.reject(new Error(MISSING)));
  if (!value) return <CannotOpen what="lesson" back="/" problem={problem} />;
  return <LessonScreen key={key} opened={value} toolbar={<HandInButton />} />;
}
