import { lazy } from "react";

/** A notebook can be read before it has a result, so the grid is not part of the page's first download. */
export const LazyResultGrid = lazy(async () => ({ default: (await import("./result-grid")).ResultGrid }));
