import { notSupported } from "@/lib/common/errors";
import { isNested, isNumeric, type DataType } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import type { Value } from "@/lib/sql/values/value";
import { toWire } from "@/lib/sql/values/wire";
import type { OptionSet } from "../options";
import { scalarWriter } from "../values/write-value";
import { doubleJson } from "./compact";
import { quoteJson } from "./quote";

type Writer = (value: Value) => string;

/** Values of `type` as Spark's JSON text. `indent` is that of the line on which the value begins. */
export function jsonWriter(type: DataType, options: OptionSet, indent = ""): Writer {
  const write = presentWriter(type, options, indent);
  return (value) => (value === null ? "null" : write(value));
}

function presentWriter(type: DataType, options: OptionSet, indent: string): Writer {
  const isPretty = options.flag("pretty");
  const [colon, inner] = [isPretty ? " : " : ":", `${indent}  `];
  const objectOf = (members: string[]): string => {
    if (!isPretty) return `{${members.join(",")}}`;
    return members.length === 0 ? "{ }" : `{\n${inner}${members.join(`,\n${inner}`)}\n${indent}}`;
  };
  switch (type.kind) {
    case "struct": {
      const skipsNulls = options.flag("ignoreNullFields");
      const fields = type.fields.map((each) => ({
        key: quoteJson(each.name) + colon,
        write: jsonWriter(each.type, options, inner),
      }));
      return (value) => {
        const members: string[] = [];
        for (let i = 0; i < fields.length; i++) {
          const member = (value as Value[])[i];
          if (member !== null || !skipsNulls) members.push(fields[i].key + fields[i].write(member));
        }
        return objectOf(members);
      };
    }
    case "map": {
      // Spark writes the text of its internal objects for these.
      if (isNested(type.key)) throw notSupported("writing JSON from a map whose keys are structs, arrays or maps");
      const write = jsonWriter(type.value, options, inner);
      const keyOf = (key: Value) =>
        quoteJson(
          type.key.kind === "date" || type.key.kind === "timestamp" ? String(key) : valueToText(key, type.key, "cast"),
        );
      return (value) => objectOf((value as Value[][]).map(([key, member]) => keyOf(key) + colon + write(member)));
    }
    case "array": {
      const write = jsonWriter(type.element, options, indent);
      return (value) => {
        const elements = (value as Value[]).map((element) => write(element));
        return isPretty ? `[${elements.map((element) => ` ${element}`).join(",")} ]` : `[${elements.join(",")}]`;
      };
    }
    case "binary":
      return (value) => `"${toWire(value, type)}"`;
    case "string":
      return (value) => quoteJson(value as string);
    default: {
      const write = scalarWriter(type, options);
      if (type.kind === "float" || type.kind === "double") return (value) => doubleJson(value as number, write(value));
      const isBare = isNumeric(type) || type.kind === "boolean" || type.kind === "variant";
      return isBare ? write : (value) => quoteJson(write(value));
    }
  }
}
