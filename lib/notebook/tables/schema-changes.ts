import { findField, sameType, type StructType } from "@/lib/sql/types/data-type";
import { simpleString } from "@/lib/sql/types/text";

/** A sentence for each column or nested field that differs between two versions of a table. */
export function describeSchemaChanges(before: StructType, after: StructType, prefix = ""): string[] {
  const changed = after.fields.flatMap(({ name, type }) => {
    const earlier = findField(before, name)?.type;
    if (!earlier) return [`Added \`${prefix}${name}\` as ${simpleString(type)}`];
    if (earlier.kind === "struct" && type.kind === "struct")
      return describeSchemaChanges(earlier, type, `${prefix}${name}.`);
    return sameType(earlier, type)
      ? []
      : [`Changed \`${prefix}${name}\` from ${simpleString(earlier)} to ${simpleString(type)}`];
  });
  const removed = before.fields.filter(({ name }) => !findField(after, name));
  return [...changed, ...removed.map(({ name }) => `Removed \`${prefix}${name}\``)];
}
