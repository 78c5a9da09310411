import type { Metadata } from "next";
import { Suspense, type ReactNode } from "react";
import { SavedNotebook } from "@/components/notebook/saved-notebook";

export const metadata: Metadata = { title: "Notebook" };

export default function NotebookPage(): ReactNode {
  return (
    <Suspense>
      <SavedNotebook />
    </Suspense>
  );
}
