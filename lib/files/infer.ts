/** The data columns that a set of files holds. */
import { SparkError } from "@/lib/common/errors";
import { CsvSchemaFinder } from "@/lib/formats/csv/infer";
import { Findings } from "@/lib/formats/findings";
import { JsonSchemaFinder } from "@/lib/formats/json/infer";
import { absorbLater } from "@/lib/formats/notes/columns";
import type { FileFormat, OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { BINARY, field, LONG, STRING, structOf, TIMESTAMP, VARIANT, type StructType } from "@/lib/sql/types/data-type";
import { applyHints, asStrings, type Hint } from "./hints";
import type { DataFile } from "./listing";
import { ParquetSchemaFinder } from "./parquet-schema";
import { SIFT_JSON } from "./parse/sift-json";
import { portionsOf } from "./portions";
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
  const schema = await withNotes(context, findings, () =>
    (format === "json" ? inferJson : inferInTurn)(context, files, request, findings),
  );
  const staysText = format === "json" && style === "autoLoader" && !inferColumnTypes;
  return applyHints(staysText ? asStrings(schema, hints) : schema, hints);
}

async function inferJson(
  context: Context,
  files: DataFile[],
  request: InferenceRequest,
  findings: Findings,
): Promise<StructType> {
  const [options, isAutoLoader] = [readerOptions("json", request.options), request.style === "autoLoader"];
  const jobs = [];
  for await (const { isFollowed, ...portion } of portionsOf(context, files, "json", options)) {
    context.checkStopped();
    jobs.push(context.threads.run(SIFT_JSON, { ...portion, options: request.options, isAutoLoader }, { isFollowed }));
  }
  const finder = new JsonSchemaFinder(options, isAutoLoader, findings);
  for (const { documents, noticed, failure } of await Promise.all(jobs)) {
    absorbLater(findings, noticed);
    if (failure) throw SparkError.fromData(failure);
    for (const document of documents) finder.learn(document);
  }
  return finder.schema();
}

/** One file after another, as the first may settle it. */
async function inferInTurn(
  context: Context,
  files: DataFile[],
  request: InferenceRequest,
  findings: Findings,
): Promise<StructType> {
  const { format } = request;
  const options = readerOptions(format, request.options);
  const finder = schemaFinder(request, options, findings);
  const visit = (bytes: Uint8Array): boolean => {
    finder.add(bytes);
    return finder.wantsMore;
  };
  await visitFiles(context, files, { format, options, findings, visit });
  return finder.schema();
}

function schemaFinder(request: InferenceRequest, options: OptionSet, findings: Findings): SchemaFinder {
  const isAutoLoader = request.style === "autoLoader";
  const mergesFiles = isAutoLoader || options.flag("mergeSchema");
  if (request.format === "parquet") return new ParquetSchemaFinder(mergesFiles, isAutoLoader);
  const infersTypes = isAutoLoader ? request.inferColumnTypes === true : options.flag("inferSchema");
  return new CsvSchemaFinder(
    options,
    { hasHeader: hasHeader(options, isAutoLoader), infersTypes, mergesFiles },
    findings,
  );
}
