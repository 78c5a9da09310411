import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CheatSheet } from "@/components/lesson/cheat-sheet";

export const metadata: Metadata = { title: "Cheat sheet" };

export default function CheatSheetPage(): ReactNode {
  return <CheatSheet />;
}
