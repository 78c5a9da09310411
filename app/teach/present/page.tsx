import type { Metadata } from "next";
import { Suspense, type ReactNode } from "react";
import { PresentRoute } from "@/components/teaching/present-screen";

export const metadata: Metadata = { title: "Present" };

export default function PresentPage(): ReactNode {
  return (
    <Suspense>
      <PresentRoute />
    </Suspense>
  );
}
