/** Hive's `key=value` folder names, which Delta and plain files share. */
export const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

function escaped(text: string): string {
  const escape = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return text.replace(/["#%'*/:=?\\{[\]^]|[^ -~\u0080-\uffff]/g, escape);
}

export function partitionFolder(name: string, value: string | null): string {
  return `${escaped(name)}=${value ? escaped(value) : NULL_PARTITION}`;
}
