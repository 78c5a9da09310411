"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return (
    <DeadEnd icon={CircleAlert} title="This page could not be shown">
      Your saved work is safe, and reloading may help. The cause was: {error.message}
    </DeadEnd>
  );
}
