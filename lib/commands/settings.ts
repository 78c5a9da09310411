/** `spark.conf` and SET. A setting is honoured, or changes no answer, or is refused. */
import { notSupported, sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { LAB_USER, lookUp } from "@/lib/sql/session";
import { resultRows, sortedEntries } from "./results";

type SettingsContext = Pick<Context, "session">;

interface Setting {
  default?: string;
  /** The values that Spark takes. */
  valid?: RegExp;
  /** Those of them that the lab honours, when not all. */
  supported?: RegExp;
  onServerless?: boolean;
  /** Databricks sets it when a cluster starts, so it counts before the default given to `spark.conf.get`. */
  isPreset?: boolean;
}

const BOOLEAN = /^(true|false)$/i;
const flag = (value: boolean): Setting => ({ default: String(value), valid: BOOLEAN });
/** A setting that would change answers, so only its default is accepted. */
const fixed = (value: string): Setting => ({ default: value, supported: new RegExp(`^${value}$`, "i") });

const SETTINGS: Record<string, Setting> = {
  "spark.sql.ansi.enabled": { ...flag(true), onServerless: true, isPreset: true },
  "spark.sql.session.timeZone": {
    default: "Etc/UTC",
    supported: /^((Etc\/)?(UTC|GMT)|Z|\+00:00)$/,
    onServerless: true,
    isPreset: true,
  },
  "spark.sql.shuffle.partitions": { default: "200", valid: /^([1-9]\d*|auto)$/, onServerless: true },
  "spark.sql.files.maxPartitionBytes": { default: "134217728b", onServerless: true },
  "spark.sql.legacy.timeParserPolicy": { ...fixed("CORRECTED"), onServerless: true },
  "spark.databricks.execution.timeout": { default: "9000", onServerless: true },
  "spark.sql.sources.partitionOverwriteMode": { default: "STATIC", valid: /^(static|dynamic)$/i },
  "spark.sql.streaming.checkpointLocation": {},
  "spark.sql.streaming.schemaInference": flag(false),
  "spark.databricks.delta.schema.autoMerge.enabled": flag(false),
  "spark.databricks.delta.retentionDurationCheck.enabled": flag(true),
  "spark.databricks.delta.commitInfo.userMetadata": {},
  "spark.databricks.cloudFiles.schemaInference.sampleSize.numFiles": { default: "1000", valid: /^[1-9]\d*$/ },
  "spark.databricks.cloudFiles.schemaInference.sampleSize.numBytes": { default: "50gb", valid: /^\d+\s*[kmgt]?b?$/i },
  "spark.databricks.delta.formatCheck.enabled": flag(true),
  "spark.sql.parquet.compression.codec": { default: "snappy" },
  "spark.sql.caseSensitive": fixed("false"),
  "spark.sql.sources.default": { ...fixed("delta"), isPreset: true },
  "spark.sql.storeAssignmentPolicy": fixed("ANSI"),
  "spark.sql.mapKeyDedupPolicy": fixed("EXCEPTION"),
  "spark.sql.timestampType": fixed("TIMESTAMP_LTZ"),
  "spark.sql.files.ignoreCorruptFiles": fixed("false"),
  "spark.sql.files.ignoreMissingFiles": fixed("false"),
  "spark.sql.parquet.mergeSchema": fixed("false"),
  "spark.sql.crossJoin.enabled": fixed("true"),
  "spark.sql.variable.substitute": fixed("true"),
  "spark.sql.adaptive.enabled": flag(true),
  "spark.sql.autoBroadcastJoinThreshold": { default: "10485760b" },
  "spark.app.name": { default: "Databricks Shell", isPreset: true },
  "spark.databricks.clusterUsageTags.user": { default: LAB_USER, isPreset: true },
};

/** Families of Spark's settings that tune speed or storage. Table defaults are checked when a table is created. */
const HARMLESS = [
  /^spark\.sql\.(adaptive|cbo|codegen|execution\.arrow|inMemoryColumnarStorage|optimizer|shuffle|statistics)\./,
  /^spark\.sql\.(broadcastTimeout|join\.preferSortMergeJoin|debug\.maxToStringFields|files\.(openCostInBytes|m..PartitionNum))$/,
  /^spark\.sql\.streaming\.(stateStore\.|metricsEnabled|minBatchesToRetain|forceDeleteTempCheckpointLocation|pollingDelay)/,
  /^spark\.databricks\.(io|adaptive|optimizer|photon|queryWatchdog|streaming\.statefulOperator)\./,
  /^spark\.databricks\.delta\.(optimize|autoCompact|autoOptimize|properties\.defaults\.|vacuum\.|merge\.|preview\.|stats\.)/,
];

const STATIC = /^spark\.sql\.(catalogImplementation|extensions|globalTempDatabase|warehouse\.dir)$/;
const START_UP = /^spark\.((app|driver|executor|hadoop|ui|sql\.catalog)\.|jars|master|serializer)/;

export const isStartUpSetting = (key: string): boolean => START_UP.test(key) || STATIC.test(key);

const isHarmless = (key: string): boolean => HARMLESS.some((family) => family.test(key));

/** Whether Spark may have this setting, with an effect or a default that the lab does not know. */
const belongsToSpark = (key: string): boolean => /^spark\.(sql|databricks)\./.test(key);

function settingFor({ session }: SettingsContext, key: string): Setting | undefined {
  const setting = lookUp(SETTINGS, key);
  if (session.compute !== "serverless" || setting?.onServerless || key.startsWith("bronzeLab.")) return setting;
  throw sparkError("CONFIG_NOT_AVAILABLE", `Configuration ${key} is not available.`, { sqlState: "42K0I" });
}

export function isModifiable(context: SettingsContext, key: string): boolean {
  if (!belongsToSpark(key) || STATIC.test(key)) return false;
  if (settingFor(context, key) || isHarmless(key)) return true;
  throw notSupported(`the setting ${key}`);
}

/** `spark.conf.get`. */
export function readSetting(context: SettingsContext, key: string, fallback?: string | null): string | null {
  const setting = settingFor(context, key);
  const preset = fallback === undefined || setting?.isPreset ? setting?.default : undefined;
  const value = lookUp(context.session.settings, key) ?? preset ?? fallback;
  if (value !== undefined) return value;
  if (!setting && belongsToSpark(key)) throw notSupported(`reading the setting ${key}`, "Give `get` a default.");
  const text = `The SQL config "${key}" cannot be found. Please verify that the config exists.`;
  throw sparkError("SQL_CONF_NOT_FOUND", text, { exception: "SparkNoSuchElementException", sqlState: "42K0I" });
}

function getSetting(context: SettingsContext, key: string): string | undefined {
  const setting = settingFor(context, key);
  return lookUp(context.session.settings, key) ?? setting?.default;
}

export function setSetting(context: SettingsContext, key: string, value: string): void {
  const setting = settingFor(context, key);
  if (setting?.valid?.test(value) === false) {
    throw sparkError("INVALID_CONF_VALUE.TYPE_MISMATCH", `The value '${value}' in the config "${key}" is invalid.`, {
      exception: "IllegalArgumentException",
      sqlState: "22022",
    });
  }
  if (setting?.supported?.test(value) === false) {
    throw notSupported(`the setting ${key} = ${value}`, `It is always ${setting.default} here.`);
  }
  if (STATIC.test(key)) {
    const text = `Cannot modify the value of the static Spark config: "${key}".`;
    throw sparkError("CANNOT_MODIFY_STATIC_CONFIG", text, { sqlState: "46110" });
  }
  if (!setting && belongsToSpark(key) && !isHarmless(key)) throw notSupported(`the setting ${key}`);
  context.session.settings = { ...context.session.settings, [key]: value };
}

export function unsetSetting(context: SettingsContext, key: string): void {
  settingFor(context, key);
  Reflect.deleteProperty(context.session.settings, key);
}

export const listSettings = ({ session }: SettingsContext): [string, string][] => sortedEntries(session.settings);

export function set(context: Context, { key, value }: StatementOf<"set">): Relation {
  if (key !== undefined && value !== undefined && lookUp(context.session.variables, key.toLowerCase())) {
    const text = `The feature is not supported: \`${key}\` is a VARIABLE and cannot be updated using the SET statement. Use SET VARIABLE ${key} = ... instead.`;
    throw sparkError("UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET", text, { sqlState: "0A000" });
  }
  if (key !== undefined && value !== undefined) setSetting(context, key, value);
  const rows = key === undefined ? listSettings(context) : [[key, getSetting(context, key) ?? "<undefined>"]];
  return resultRows("key STRING NOT NULL, value STRING NOT NULL", rows);
}

export function reset(context: Context, { key }: StatementOf<"reset">): void {
  if (key === undefined) context.session.settings = {};
  else unsetSetting(context, key);
}
