import { parentOf } from "@/lib/storage/path";

/** `root` is the volume or top folder that browsing began in. */
export interface FilePlace {
  kind: "folder" | "file";
  path: string;
  root: string;
}

export type Place = FilePlace | { kind: "table"; name: string[] };

/** Goes to a place, or with none to the top of the catalog. */
export type Go = (place: Place | undefined) => void;

export function placeAbove({ path, root }: FilePlace): FilePlace | undefined {
  return path === root ? undefined : { kind: "folder", path: parentOf(path), root };
}
