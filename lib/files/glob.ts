/** Hadoop's globs: `?`, `*`, `[a-z]`, `[^a]`, `{a,b{c,d}}`, and a backslash to take the next character as it is. */
import { sparkError } from "@/lib/common/errors";

const SPECIAL = /[*?[{\\]/;

export const isGlob = (path: string): boolean => SPECIAL.test(path);

/** The folder above the first part of `path` that is a pattern. */
export function globRoot(path: string): string {
  const first = path.search(SPECIAL);
  return first < 0 ? path : path.slice(0, path.lastIndexOf("/", first)) || "/";
}

const literal = (character: string): string => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");

/** `ending` is the pattern of what may follow a match. */
export function globToRegExp(glob: string, { crossesFolders = false, ending = "$" } = {}): RegExp {
  let depth = 0;
  const source = glob.replace(
    /\\(.)|\*+|\[([!^]?)([^\]]+)\]|./gsu,
    (piece, escaped?: string, not?: string, set?: string) => {
      if (escaped !== undefined) return literal(escaped);
      if (set !== undefined) return `[${not ? "^/" : ""}${set.replaceAll("[", "\\[")}]`;
      if (piece.startsWith("*")) return crossesFolders ? ".*" : "[^/]*";
      if (piece === "?") return "[^/]";
      if (piece === "[") return piece;
      if (piece === "{" && ++depth) return "(?:";
      if (piece === "}" && depth > 0 && depth--) return ")";
      return piece === "," && depth > 0 ? "|" : literal(piece);
    },
  );
  try {
    return new RegExp(`^(?:${source})${ending}`, "su");
  } catch {
    throw sparkError("INVALID_GLOB", `Illegal file pattern: ${glob}. Check its brackets and braces.`, {
      exception: "IllegalArgumentException",
    });
  }
}
