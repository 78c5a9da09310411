import type { Metadata } from "next";
import { Suspense, type ReactNode } from "react";
import { ReviewRoute } from "@/components/teaching/review-screen";

export const metadata: Metadata = { title: "Review" };

export default function ReviewPage(): ReactNode {
  return (
    <Suspense>
      <ReviewRoute />
    </Suspense>
  );
}
