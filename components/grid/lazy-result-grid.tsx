"use client";

import { lazy, useState, type ComponentType, type ReactNode } from "react";
import type { ResultGridProps } from "./result-grid";

let loaded: ComponentType<ResultGridProps> | undefined;

export async function loadResultGrid(): Promise<ComponentType<ResultGridProps>> {
  return (loaded = (await import("./result-grid")).ResultGrid);
}

const AwaitedGrid = lazy(async () => ({ default: await loadResultGrid() }));

/**
 * A notebook can be read before it has a result, so the grid is not part of the page's first download.
 * Once it is here it is used directly, because React holds a lazy view back for 300 ms the first time.
 */
export function LazyResultGrid(props: ResultGridProps): ReactNode {
  const [Grid] = useState(() => loaded ?? AwaitedGrid);
  return <Grid {...props} />;
}
