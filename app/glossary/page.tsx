import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Glossary } from "@/components/lesson/glossary";

export const metadata: Metadata = { title: "Glossary" };

export default function GlossaryPage(): ReactNode {
  return <Glossary />;
}
