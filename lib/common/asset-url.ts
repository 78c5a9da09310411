/** The sub-path that the site is served under, such as `/lab`; empty at the root. Set when building. */
export const BASE_PATH = process.env.NEXT_PUBLIC_BASE_PATH ?? "";

/** The address of a file in public/. */
export const assetUrl = (path: string): string => `${BASE_PATH}/${path.replace(/^\//, "")}`;
