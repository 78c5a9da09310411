import { notSupported } from "@/lib/common/errors";
import { encodeText } from "@/lib/common/text";
import { isNested, isNumeric, type DataType, type StructType } from "@/lib/sql/types/data-type";
import { valueToText } from "@/lib/sql/values/text";
import type { Value } from "@/lib/sql/values/value";
import { toWire } from "@/lib/sql/values/wire";
import { DOUBLE_QUOTE } from "../bytes";
import type { OptionSet } from "../options";
import { asText, scalarWriter, type Writer } from "../values/write-value";
import { closeJsonString, quoteJson } from "./quote";

/** Values of `type` as Spark's JSON text. */
export const jsonWriter = (type: DataType, options: OptionSet): ((value: Value) => string) =>
  asText(jsonBytesWriter(type, options));

/** `indent` is that of the line on which the value begins. */
export function jsonBytesWriter(type: DataType, options: OptionSet, indent = ""): Writer {
  const write = presentWriter(type, options, indent);
  return (value, out) => (value === null ? out.pushText("null") : write(value, out));
}

/** What stands around and between the members of an object, or the elements of an array. */
type Marks = Record<"first" | "next" | "end" | "empty", string>;

function objectMarks(options: OptionSet, indent: string): Marks & { colon: string } {
  if (!options.flag("pretty")) return { first: "{", next: ",", end: "}", empty: "{}", colon: ":" };
  return { first: `{\n${indent}  `, next: `,\n${indent}  `, end: `\n${indent}}`, empty: "{ }", colon: " : " };
}

function arrayMarks(options: OptionSet): Marks {
  return options.flag("pretty")
    ? { first: "[ ", next: ", ", end: " ]", empty: "[ ]" }
    : { first: "[", next: ",", end: "]", empty: "[]" };
}

function presentWriter(type: DataType, options: OptionSet, indent: string): Writer {
  switch (type.kind) {
    case "struct":
      return structWriter(type, options, indent);
    case "map": {
      // Spark writes the text of its internal objects for these.
      if (isNested(type.key)) throw notSupported("writing JSON from a map whose keys are structs, arrays or maps");
      const marks = objectMarks(options, indent);
      const write = jsonBytesWriter(type.value, options, `${indent}  `);
      const keepsNumber = type.key.kind === "date" || type.key.kind === "timestamp";
      return listWriter(marks, (entry, out) => {
        const [key, member] = entry as Value[];
        out.pushText(quoteJson(keepsNumber ? String(key) : valueToText(key, type.key, "cast")) + marks.colon);
        write(member, out);
      });
    }
    case "array":
      return listWriter(arrayMarks(options), jsonBytesWriter(type.element, options, indent));
    case "binary":
      return (value, out) => out.pushText(`"${toWire(value, type)}"`);
    default: {
      const write = scalarWriter(type, options);
      const writeQuoted = quoting(write);
      // JSON has no NaN or infinity.
      if (type.kind === "float" || type.kind === "double")
        return (value, out) => (Number.isFinite(value) ? write : writeQuoted)(value, out);
      return isNumeric(type) || type.kind === "boolean" || type.kind === "variant" ? write : writeQuoted;
    }
  }
}

function quoting(write: Writer): Writer {
  return (value, out) => {
    out.push(DOUBLE_QUOTE);
    const start = out.length;
    write(value, out);
    closeJsonString(out, start);
  };
}

function listWriter({ first, next, end, empty }: Marks, write: Writer): Writer {
  return (value, out) => {
    const items = value as Value[];
    for (let i = 0; i < items.length; i++) {
      out.pushText(i === 0 ? first : next);
      write(items[i], out);
    }
    out.pushText(items.length === 0 ? empty : end);
  };
}

function structWriter(struct: StructType, options: OptionSet, indent: string): Writer {
  const { first, next, end, empty, colon } = objectMarks(options, indent);
  const skipsNulls = options.flag("ignoreNullFields");
  const fields = struct.fields.map(({ name, type }) => ({
    asFirst: encodeText(first + quoteJson(name) + colon),
    asNext: encodeText(next + quoteJson(name) + colon),
    write: jsonBytesWriter(type, options, `${indent}  `),
  }));
  return (value, out) => {
    const start = out.length;
    for (let i = 0; i < fields.length; i++) {
      const member = (value as Value[])[i];
      if (member === null && skipsNulls) continue;
      out.pushRange(out.length === start ? fields[i].asFirst : fields[i].asNext);
      fields[i].write(member, out);
    }
    out.pushText(out.length === start ? empty : end);
  };
}
