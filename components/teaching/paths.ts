/** `id` is a built-in lesson's or a draft's. */
export const teachingPath = (page: "write" | "present" | "review", id: string): string =>
  `/teach/${page}/?id=${encodeURIComponent(id)}`;
