/** `df.write`. */
import { createTable, creationParameters, isTaken } from "@/lib/catalog/create-table";
import { locateTable } from "@/lib/catalog/tables";
import { writeTable } from "@/lib/catalog/write-table";
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Change } from "@/lib/delta/commit";
import { overwritesDynamically, saveMode } from "@/lib/files/save-mode";
import { writeFiles } from "@/lib/files/write";
import { checkOptions, type OptionSet } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import { parseExpression } from "@/lib/sql/parser/parse";
import type { Options } from "@/lib/sql/plan/relation";
import type { Write } from "@/lib/sql/plan/statement";
import { insert, writeOperation } from "./insert";
import { noteRereading } from "./rereading";

export async function write(context: Context, statement: Write): Promise<void> {
  const { target, input: rows, partitionBy, clusterBy, format = "delta" } = statement;
  if (format.toLowerCase() !== "delta") return writeFiles(context, statement);
  const { properties, rest } = splitProperties(statement.options);
  const options = checkOptions(context, rest, ["writer", "deltaWriter"]);
  const mode = saveMode(statement.mode);
  const mergeSchema = options.flag("mergeSchema");
  if ("table" in target && target.byPosition) {
    await insert(
      context,
      { kind: "insert", table: target.table, query: rows, overwrite: mode === "overwrite" },
      mergeSchema,
    );
    return;
  }
  if (options.integer("maxRecordsPerFile")) throw notSupported("the option maxRecordsPerFile for Delta tables");

  const location = options.text("path");
  const place = await locateTable(context, target, location);
  const { latest } = place.log;
  if (isTaken(place) && mode === "ignore") return;
  if (isTaken(place) && mode === "error" && !place.name) {
    const text = `Cannot write to already existent path dbfs:${place.path} without setting OVERWRITE = 'true'.`;
    throw sparkError("DELTA_PATH_EXISTS", text, { sqlState: "42K04" });
  }
  const rereading = noteRereading(context, mode === "append" ? latest : undefined, rows);
  const extras = {
    txn: transactionOf(options),
    userMetadata: options.text("userMetadata"),
    readFiles: rereading.files,
  };
  const changesRows = mode === "append" || mode === "overwrite";
  if (place.name && !(latest && changesRows)) {
    await createTable(context, target, {
      mode: mode === "overwrite" ? "replace" : mode === "append" ? "ifNotExists" : "create",
      rows,
      partitionBy,
      clusterBy,
      location,
      properties,
      extras,
    });
    return;
  }

  const writeMode = mode === "overwrite" ? mode : "append";
  const predicate = options.text("replaceWhere");
  const isDynamic = overwritesDynamically(context, options);
  const operation = writeOperation(writeMode, partitionBy ?? [], predicate);
  const replacesTable = place.name && mode === "overwrite" && !predicate && !isDynamic;
  const replacement = latest && {
    name: "CREATE OR REPLACE TABLE AS SELECT",
    parameters: creationParameters(place, latest, latest.metadata.description),
  };
  await writeTable(context, target, {
    ...extras,
    rows,
    mode: writeMode,
    location,
    properties,
    mergeSchema,
    overwriteSchema: options.flag("overwriteSchema"),
    partitionBy,
    clusterBy,
    replaceWhere: predicate === undefined ? undefined : parseExpression(predicate),
    replacesPartitions: isDynamic && predicate === undefined,
    operation: (written) => ({
      ...operation(written),
      ...(replacesTable && replacement),
    }),
  });
  rereading.note();
}

/** A writer's `delta.` options are the properties of the table that it creates. */
function splitProperties(options: Options): { properties: Options; rest: Options } {
  const entries = Object.entries(options);
  const isProperty = ([key]: [string, string]): boolean => key.toLowerCase().startsWith("delta.");
  return {
    properties: Object.fromEntries(entries.filter(isProperty)),
    rest: Object.fromEntries(entries.filter((entry) => !isProperty(entry))),
  };
}

function transactionOf(options: OptionSet): Change["txn"] {
  const [appId, version] = [options.text("txnAppId"), options.integer("txnVersion")];
  if (appId !== undefined && version !== undefined) return { appId, version };
  if (appId === undefined && version === undefined) return undefined;
  throw sparkError(
    "DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS",
    "Both txnVersion and txnAppId must be specified for idempotent writes.",
    {
      exception: "IllegalArgumentException",
      sqlState: "42616",
    },
  );
}
