/** Table properties that Delta gives a meaning to. */
import { notSupported, sparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import { lookUp } from "@/lib/sql/session";

export type Properties = Record<string, string>;

export const PROPERTY = {
  appendOnly: "delta.appendOnly",
  changeDataFeed: "delta.enableChangeDataFeed",
  columnMapping: "delta.columnMapping.mode",
  maxColumnId: "delta.columnMapping.maxColumnId",
  typeWidening: "delta.enableTypeWidening",
  fileRetention: "delta.deletedFileRetentionDuration",
  columnDefaults: "delta.feature.allowColumnDefaults",
  clusterBy: "clusteringColumns",
} as const;

export const CONSTRAINT_PREFIX = "delta.constraints.";

const BOOLEAN_PROPERTIES = [
  PROPERTY.appendOnly,
  PROPERTY.changeDataFeed,
  PROPERTY.typeWidening,
  "delta.autoOptimize",
  "delta.autoOptimize.optimizeWrite",
  "delta.enableDeletionVectors",
  "delta.enableRowTracking",
  "delta.tuneFileSizesForRewrites",
  "delta.randomizeFilePrefixes",
  "delta.checkpoint.writeStatsAsJson",
  "delta.checkpoint.writeStatsAsStruct",
];

/** Those not in PROPERTY tune storage and change no answer, so they are kept and have no effect. */
const KNOWN_PROPERTIES = [
  ...Object.values(PROPERTY),
  ...BOOLEAN_PROPERTIES,
  ...[
    "autoOptimize.autoCompact",
    "checkpointInterval",
    "checkpointPolicy",
    "dataSkippingNumIndexedCols",
    "dataSkippingStatsColumns",
    "isolationLevel",
    "logRetentionDuration",
    "minReaderVersion",
    "minWriterVersion",
    "parquet.compression.codec",
    "randomPrefixLength",
    "setTransactionRetentionDuration",
    "targetFileSize",
  ].map((key) => `delta.${key}`),
];

export const isEnabled = (properties: Properties, key: string): boolean => properties[key]?.toLowerCase() === "true";
export const hasColumnMapping = (properties: Properties): boolean =>
  (properties[PROPERTY.columnMapping] ?? "none").toLowerCase() !== "none";

export function checkConstraints(properties: Properties): { name: string; text: string }[] {
  return Object.entries(properties)
    .filter(([key]) => key.startsWith(CONSTRAINT_PREFIX))
    .map(([key, text]) => ({ name: key.slice(CONSTRAINT_PREFIX.length), text }));
}

const HOURS_IN = { second: 1 / 3600, minute: 1 / 60, hour: 1, day: 24, week: 168 };

/** How long VACUUM keeps a file that no longer is part of the table. */
export function retentionHours(properties: Properties): number {
  const text = properties[PROPERTY.fileRetention] ?? "1 week";
  const [, count, unit] = /^(?:interval\s+)?(\d+)\s*([a-z]+?)s?$/.exec(text.trim().toLowerCase()) ?? [];
  const hours = lookUp(HOURS_IN, unit ?? "");
  if (hours !== undefined) return Number(count) * hours;
  throw sparkError("DELTA_INVALID_INTERVAL", `'${text}' is not a valid INTERVAL, such as 'interval 7 days'.`, {
    exception: "IllegalArgumentException",
    sqlState: "22006",
  });
}

export function clusteringColumns(properties: Properties): string[] {
  const paths: string[][] = JSON.parse(properties[PROPERTY.clusterBy] ?? "[]");
  return paths.map((path) => path.join("."));
}

export function withClustering(properties: Properties, columns: string[]): Properties {
  const { [PROPERTY.clusterBy]: _earlier, ...rest } = properties;
  if (columns.length === 0) return rest;
  return { ...rest, [PROPERTY.clusterBy]: JSON.stringify(columns.map((column) => [column])) };
}

/** `delta.` keys are not case-sensitive. */
export function canonicalKey(key: string): string {
  return KNOWN_PROPERTIES.find((known) => known.toLowerCase() === key.toLowerCase()) ?? key;
}

/** Checks TBLPROPERTIES as a user wrote them, and spells Delta's own keys as Delta does. */
export function normalizeProperties(given: Properties = {}): Properties {
  return Object.fromEntries(
    Object.entries(given).map(([spelled, value]) => {
      const key = canonicalKey(spelled);
      checkProperty(key, value);
      return [key, value];
    }),
  );
}

function checkProperty(key: string, value: string): void {
  const lowerKey = key.toLowerCase();
  if (key === PROPERTY.clusterBy || key === PROPERTY.maxColumnId || lowerKey.startsWith(CONSTRAINT_PREFIX)) {
    throw sparkError(
      "DELTA_CANNOT_MODIFY_TABLE_PROPERTY",
      `The Delta table configuration ${key} cannot be specified by the user.`,
      {
        sqlState: "42939",
      },
    );
  }
  if (!lowerKey.startsWith("delta.") || lowerKey.startsWith("delta.feature.")) return;
  if (/^delta\.(universalformat|enableicebergcompat|enableincommit)/.test(lowerKey)) {
    throw notSupported(`the table property ${key}`);
  }
  if (!KNOWN_PROPERTIES.includes(key)) {
    const meant = nearMiss(key, KNOWN_PROPERTIES);
    const advice = meant ? ` Did you mean ${meant}?` : "";
    throw sparkError("DELTA_UNKNOWN_CONFIGURATION", `Unknown configuration was specified: ${key}.${advice}`, {
      sqlState: "F0000",
    });
  }
  if (BOOLEAN_PROPERTIES.includes(key) && !/^(true|false)$/i.test(value)) {
    throw sparkError("INVALID_PROPERTY_VALUE", `${key} needs to be a boolean, but is '${value}'.`, {
      exception: "IllegalArgumentException",
      sqlState: "42602",
    });
  }
  if (key === PROPERTY.fileRetention) retentionHours({ [key]: value });
  if (key === PROPERTY.columnMapping && !/^(none|name|id)$/i.test(value)) {
    throw sparkError(
      "DELTA_MODE_NOT_SUPPORTED",
      `Specified mode '${value}' is not supported. Supported modes are: none, name, id.`,
      {
        sqlState: "0AKDC",
      },
    );
  }
}
