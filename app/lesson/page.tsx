import type { Metadata } from "next";
import { Suspense, type ReactNode } from "react";
import { LessonRoute } from "@/components/lesson/lesson-route";

export const metadata: Metadata = { title: "Lesson" };

export default function LessonPage(): ReactNode {
  return (
    <Suspense>
      <LessonRoute />
    </Suspense>
  );
}
