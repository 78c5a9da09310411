import type { Metadata } from "next";
import { Suspense, type ReactNode } from "react";
import { WriteRoute } from "@/components/teaching/write-screen";

export const metadata: Metadata = { title: "Write a lesson" };

export default function WritePage(): ReactNode {
  return (
    <Suspense>
      <WriteRoute />
    </Suspense>
  );
}
