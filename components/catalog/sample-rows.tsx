"use client";

import type { ReactNode } from "react";
import { ResultGrid } from "@/components/grid/result-grid";
import { useEngineQuery } from "@/components/notebook/use-engine-query";
import { Banner } from "@/components/ui/banner";

const SAMPLE_ROWS = 1000;

/** The first rows of `source`, which is SQL for a table or a file. */
export function SampleRows({ source }: { source: string }): ReactNode {
  const { data, error } = useEngineQuery("queryTable", { sql: `SELECT * FROM ${source}`, limit: SAMPLE_ROWS });
  return error ? <Banner tone="warning">{error}</Banner> : data && <ResultGrid table={data} label="Rows" />;
}
