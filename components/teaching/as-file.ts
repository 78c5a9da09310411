import type { ChosenFile } from "@/lib/notebook/importing/import-files";
import { nameOf } from "@/lib/storage/path";

export const asFile = ({ path, file }: ChosenFile): File => new File([file], nameOf(path));
