/** The data columns that a set of files holds. */
import { CsvSchemaFinder } from "@/lib/formats/csv/infer";
import { Findings } from "@/lib/formats/findings";
import { JsonSchemaFinder } from "@/lib/formats/json/infer";
import type { FileFormat, OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { BINARY, field, LONG, STRING, structOf, TIMESTAMP, VARIANT, type StructType } from "@/lib/sql/types/data-type";
import { applyHints, asStrings, type Hint } from "./hints";
import type { DataFile } from "./listing";
import { ParquetSchemaFinder } from "./parquet-schema";
import { hasHeader, readerOptions } from "./read-plan";
import { visitFiles, withNotes } from "./visit";

export interface InferenceRequest {
  format: FileFormat;
  options: Options;
  /** Auto Loader assumes a CSV header, merges the files' columns by name, and leaves types to `inferColumnTypes`. */
  style: "spark" | "autoLoader";
  inferColumnTypes?: boolean;
  hints?: Hint[];
}

interface SchemaFinder {
  readonly wantsMore: boolean;
  add(bytes: Uint8Array): void;
  schema(): StructType;
}

export const FIXED_SCHEMAS = {
  text: structOf([field("value", STRING)]),
  binaryFile: structOf([
    field("path", STRING),
    field("modificationTime", TIMESTAMP),
    field("length", LONG),
    field("content", BINARY),
  ]),
};

/** Has no fields when no file holds anything readable. */
export async function inferSchema(context: Context, files: DataFile[], request: InferenceRequest): Promise<StructType> {
  const { format, style, inferColumnTypes, hints = [] } = request;
  if (format === "text" || format === "binaryFile") return FIXED_SCHEMAS[format];
  const options = readerOptions(format, request.options);
  const variantColumn = format === "json" ? options.text("singleVariantColumn") : undefined;
  if (variantColumn !== undefined) return applyHints(structOf([field(variantColumn, VARIANT)]), hints);

  const findings = new Findings();
  const finder = schemaFinder(request, options, findings);
  const visit = (bytes: Uint8Array): boolean => {
    finder.add(bytes);
    return finder.wantsMore;
  };
  await withNotes(context, findings, () => visitFiles(context, files, { format, options, findings, visit }));
  const schema = finder.schema();
  const staysText = format === "json" && style === "autoLoader" && !inferColumnTypes;
  return applyHints(staysText ? asStrings(schema, hints) : schema, hints);
}

function schemaFinder(request: InferenceRequest, options: OptionSet, findings: Findings): SchemaFinder {
  const isAutoLoader = request.style === "autoLoader";
  const mergesFiles = isAutoLoader || options.flag("mergeSchema");
  if (request.format === "json") return new JsonSchemaFinder(options, isAutoLoader, findings);
  if (request.format === "parquet") return new ParquetSchemaFinder(mergesFiles, isAutoLoader);
  const infersTypes = isAutoLoader ? request.inferColumnTypes === true : options.flag("inferSchema");
  return new CsvSchemaFinder(
    options,
    { hasHeader: hasHeader(options, isAutoLoader), infersTypes, mergesFiles },
    findings,
  );
}
