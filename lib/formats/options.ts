/** The option table, and how the options that a user gave are read against it. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import type { Options } from "@/lib/sql/plan/relation";
import type { QueryContext } from "@/lib/sql/source";
import type { OptionDefinition, Scope } from "./options/definition";
import { DELTA_OPTIONS } from "./options/delta-options";
import { explainIgnoredOption, idleOnAutoLoader } from "./options/ignored-option";
import { READER_OPTIONS } from "./options/reader-options";
import { STREAM_OPTIONS } from "./options/stream-options";
import { WRITER_OPTIONS } from "./options/writer-options";

export type { OptionDefinition, Scope };

export const OPTIONS: OptionDefinition[] = [...READER_OPTIONS, ...STREAM_OPTIONS, ...DELTA_OPTIONS, ...WRITER_OPTIONS];

const BY_KEY = new Map<string, OptionDefinition[]>();
for (const option of OPTIONS) {
  for (const key of keysOf(option)) BY_KEY.set(key, [...(BY_KEY.get(key) ?? []), option]);
}

function keysOf({ name, aliases = [] }: OptionDefinition): string[] {
  return [name, ...aliases].map((key) => key.toLowerCase());
}

export function findOption(key: string, scopes: readonly Scope[]): OptionDefinition | undefined {
  return BY_KEY.get(key.toLowerCase())?.find((option) => option.scopes.some((scope) => scopes.includes(scope)));
}

/** A user's options. Keys match in any case, and a value is checked when it is read. */
export class OptionSet {
  private readonly given: Map<string, string>;

  constructor(
    raw: Options,
    private readonly scopes: readonly Scope[],
  ) {
    this.given = new Map(Object.entries(raw).map(([key, value]) => [key.toLowerCase(), value]));
  }

  /** Whether the user set it. */
  has(name: string): boolean {
    return this.givenFor(findOption(name, this.scopes)) !== undefined;
  }

  /** Its value or its default. An option of another scope has neither. */
  text(name: string): string | undefined {
    if (!BY_KEY.has(name.toLowerCase())) throw new Error(`The option table has no ${name}.`);
    const option = findOption(name, this.scopes);
    const value = this.givenFor(option);
    return option && value !== undefined ? checkedValue(option, value) : option?.default;
  }

  flag(name: string): boolean {
    return this.text(name) === "true";
  }

  integer(name: string): number | undefined {
    const value = this.text(name);
    return value === undefined ? undefined : Number(value);
  }

  private givenFor(option: OptionDefinition | undefined): string | undefined {
    const key = option && keysOf(option).find((each) => this.given.has(each));
    return key && this.given.get(key);
  }
}

/** Spark checks most CSV flags itself, and leaves every other value to Java. */
const isCsvFlag = ({ name, type, scopes }: OptionDefinition): boolean =>
  type === "boolean" && name !== "multiLine" && scopes.every((scope) => scope === "csv" || scope === "csvWriter");

function checkedValue(option: OptionDefinition, value: string): string {
  const { name, type, isForgiving, default: defaultValue } = option;
  const invalid = (expected: string) =>
    sparkError("INVALID_OPTION_VALUE", `Invalid value '${value}' for option '${name}': it must be ${expected}.`, {
      exception: isCsvFlag(option) ? "SparkException" : "IllegalArgumentException",
      sqlState: "42K06",
    });
  if (type === "text") return value;
  if (type === "integer") {
    if (!/^[+-]?\d+$/.test(value)) throw invalid("a whole number");
    return value;
  }
  if (type === "character") {
    if (value.length > 1) {
      const text = `${name} cannot be more than one character.`;
      throw sparkError("_LEGACY_ERROR_TEMP_2145", text, { exception: "SparkRuntimeException" });
    }
    return value;
  }
  const allowed = type === "boolean" ? ["true", "false"] : type;
  const match =
    allowed.find((each) => each.toLowerCase() === value.toLowerCase()) ?? (isForgiving ? defaultValue : undefined);
  if (match === undefined) throw invalid(`one of ${allowed.join(", ")}`);
  return match;
}

function isRefused({ isUnsupported, lacks = [], default: defaultValue }: OptionDefinition, value: string): boolean {
  return isUnsupported ? value !== defaultValue?.toLowerCase() : lacks.includes(value);
}

/** Rejects bad values and options that we lack. Databricks ignores other keys, so those get a note. */
export function checkOptions(context: Pick<QueryContext, "note">, raw: Options, scopes: readonly Scope[]): OptionSet {
  for (const [key, value] of Object.entries(raw)) {
    const option = findOption(key, scopes);
    if (!option) {
      context.note({ id: `option-ignored:${key.toLowerCase()}`, text: explainIgnoredOption(key, scopes, OPTIONS) });
    } else if (isRefused(option, value.toLowerCase())) {
      throw notSupported(`the option ${option.name} = ${value}`);
    } else if (checkedValue(option, value).toLowerCase() !== value.toLowerCase()) {
      const text = `\`${value}\` is no value of \`${option.name}\`, so Databricks silently uses ${option.default}. It takes ${[option.type].flat().join(", ")}.`;
      context.note({ id: `option-ignored:${key.toLowerCase()}`, text });
    }
  }
  const options = new OptionSet(raw, scopes);
  if (scopes.includes("cloudFiles")) for (const note of idleOnAutoLoader(options)) context.note(note);
  if (!options.has("badRecordsPath") || !options.has("mode")) return options;
  throw sparkError("INVALID_OPTION_VALUE", "If 'badRecordsPath' is specified, 'mode' is not allowed to set.", {
    exception: "IllegalArgumentException",
  });
}

export const FILE_FORMATS = ["csv", "json", "parquet", "text", "binaryFile"] as const;
const UNSUPPORTED_FORMATS = ["avro", "orc", "xml", "excel", "image", "jdbc", "kafka", "iceberg", "libsvm"];

export type FileFormat = (typeof FILE_FORMATS)[number];

/** Whether Databricks knows `name` as a format of files, be it one that we read or not. */
export function isFileFormat(name: string): boolean {
  return [...FILE_FORMATS, ...UNSUPPORTED_FORMATS].some((format) => format.toLowerCase() === name.toLowerCase());
}

export function fileFormat(name: string): FileFormat {
  const format = FILE_FORMATS.find((each) => each.toLowerCase() === name.toLowerCase());
  if (format) return format;
  if (isFileFormat(name) || /^(com|org)\./.test(name)) {
    const isExcel = /excel/i.test(name);
    throw notSupported(
      `the ${name} format`,
      isExcel ? "Save the sheet as CSV UTF-8 and load that." : "Use CSV, JSON, Parquet, text, binaryFile or Delta.",
    );
  }
  const meant = nearMiss(name, [...FILE_FORMATS, "delta", "cloudFiles"]);
  const advice = meant ? `Did you mean ${meant}?` : "Make sure the provider name is correct.";
  throw sparkError("DATA_SOURCE_NOT_FOUND", `Failed to find the data source: ${name}. ${advice}`, {
    exception: "SparkException",
    sqlState: "42K02",
  });
}
