import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { OpenHandOut } from "@/components/teaching/open-hand-out";

export const metadata: Metadata = { title: "Add a lesson" };

export default function OpenPage(): ReactNode {
  return (
    <Page>
      <OpenHandOut />
    </Page>
  );
}
