import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Page } from "@/components/shell/page";
import { TeachHome } from "@/components/teaching/teach-home";

export const metadata: Metadata = { title: "Teach a class" };

export default function TeachPage(): ReactNode {
  return (
    <Page>
      <TeachHome />
    </Page>
  );
}
