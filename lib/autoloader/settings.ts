/** The options that say how a running stream finds and takes files, checked as it starts. */
import { resolvePath } from "@/lib/catalog/paths";
import { sparkError, type SparkError } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import { findOption, OPTIONS, OptionSet, type Scope } from "@/lib/formats/options";
import type { Context } from "@/lib/session/context";
import type { Options } from "@/lib/sql/plan/relation";
import { isWithin } from "@/lib/storage/path";
import { DAY_MS, durationOption, invalidOption, readCaps, type Caps } from "@/lib/streaming/amounts";
import { cloudFilesOptions, PREFIX, type FileStream } from "./file-stream";

export type CleanSource = { retentionMs: number } & ({ mode: "DELETE" } | { mode: "MOVE"; destination: string });

export interface Settings {
  caps: Caps;
  usesEvents: boolean;
  backfillIntervalMs?: number;
  includesExisting: boolean;
  allowsOverwrites: boolean;
  isLatestFirst: boolean;
  cleanSource?: CleanSource;
}

const NOT_WITH_MANAGED_EVENTS = ["useNotifications", "useIncrementalListing", "backfillInterval", "fetchParallelism"];

export function readSettings(context: Context, { kind, plan }: FileStream, root: string): Settings {
  if (kind === "fileStream") return plainSettings(plan.options);
  const options = cloudFilesOptions(plan.options);
  rejectUnknownKeys(context, plan.options);
  const isManaged = options.flag("cloudFiles.useManagedFileEvents");
  const clashing = NOT_WITH_MANAGED_EVENTS.find(
    (name) => options.has(PREFIX + name) && options.text(PREFIX + name) !== "false",
  );
  if (isManaged && clashing) {
    throw invalid(
      "CF_MANAGED_FILE_EVENTS_INCOMPATIBLE_OPTIONS",
      `${PREFIX}${clashing} cannot be set together with cloudFiles.useManagedFileEvents, which manages discovery itself.`,
    );
  }
  if ((durationOption(options, "cloudFiles.maxFileAge") ?? Infinity) < 14 * DAY_MS) {
    throw invalidOption("cloudFiles.maxFileAge", options.text("cloudFiles.maxFileAge") ?? "", "at least 14 days");
  }
  return {
    caps: readCaps(options, PREFIX),
    usesEvents: isManaged || options.flag("cloudFiles.useNotifications"),
    backfillIntervalMs: durationOption(options, "cloudFiles.backfillInterval"),
    includesExisting: options.flag("cloudFiles.includeExistingFiles"),
    allowsOverwrites: options.flag("cloudFiles.allowOverwrites"),
    isLatestFirst: false,
    cleanSource: readCleanSource(context, options, root),
  };
}

function plainSettings(raw: Options): Settings {
  const options = new OptionSet(raw, ["fileStream"]);
  if (options.has("maxFilesPerTrigger") && options.has("maxBytesPerTrigger")) {
    throw invalid(
      "INVALID_OPTION_VALUE",
      "Options 'maxFilesPerTrigger' and 'maxBytesPerTrigger' can't be both set at the same time",
    );
  }
  const isLatestFirst = options.flag("latestFirst");
  return {
    caps: { ...readCaps(options), isStrict: true },
    usesEvents: false,
    includesExisting: true,
    allowsOverwrites: false,
    isLatestFirst,
  };
}

function readCleanSource(context: Context, options: OptionSet, root: string): CleanSource | undefined {
  const mode = options.text("cloudFiles.cleanSource");
  if (mode === "OFF") return undefined;
  const retention = "cloudFiles.cleanSource.retentionDuration";
  const retentionMs = durationOption(options, retention) ?? 0;
  if (mode === "DELETE") {
    if (retentionMs <= 7 * DAY_MS)
      throw invalidOption(retention, options.text(retention) ?? "", "over 7 days for DELETE");
    return { mode, retentionMs };
  }
  const name = "cloudFiles.cleanSource.moveDestination";
  const given = options.text(name);
  if (given === undefined)
    throw invalid("CF_MISSING_CLEAN_SOURCE_DESTINATION", `cloudFiles.cleanSource = MOVE needs ${name}.`);
  const destination = resolvePath(context, given);
  if (isWithin(destination, root)) throw invalidOption(name, given, "outside the source folder");
  return { mode: "MOVE", retentionMs, destination };
}

export function unknownKeys(options: Options): string[] {
  const isPrefixed = (key: string): boolean => key.toLowerCase().startsWith(PREFIX.toLowerCase());
  return Object.keys(options).filter((key) => isPrefixed(key) && !findOption(key, ["cloudFiles"]));
}

function rejectUnknownKeys(context: Context, options: Options): void {
  const keys = unknownKeys(options);
  if (keys.length === 0 || !cloudFilesOptions(options).flag("cloudFiles.validateOptions")) return;
  noteUnknownKeys(context, keys);
  throw invalid(
    "CF_UNKNOWN_OPTION_KEYS_ERROR",
    `Found unknown option keys: ${keys.map((key) => PREFIX + key.slice(PREFIX.length).toLowerCase()).join(",")}\n` +
      "Please make sure that all provided option keys are correct. If you want to skip the validation of your " +
      "options and ignore these unknown options, you can set:\n" +
      '.option("cloudFiles.validateOptions", "false")',
  );
}

export function noteUnknownKeys(context: Context, keys: string[]): void {
  const names = OPTIONS.filter(({ scopes }) => scopes.includes("cloudFiles")).map(({ name }) =>
    name.slice(PREFIX.length),
  );
  for (const key of keys) {
    const bare = key.slice(PREFIX.length);
    const elsewhere = (scopes: Scope[]): string | undefined => findOption(bare, scopes)?.name;
    const general = elsewhere(["files", "csv", "json", "text", "parquet"]);
    const writers = elsewhere(["streamWriter", "deltaWriter"]);
    const meant = nearMiss(bare, names);
    let advice = meant ? ` Did you mean \`${PREFIX}${meant}\`?` : "";
    if (writers) advice = ` \`${writers}\` is a writer's option: set it, without the prefix, after \`.writeStream\`.`;
    if (general) advice = ` \`${general}\` is a general option: drop the prefix.`;
    context.note({ id: `unknown-option:${key.toLowerCase()}`, text: `Auto Loader has no option \`${key}\`.${advice}` });
  }
}

export function invalid(condition: string, text: string, sqlState = "42000"): SparkError {
  return sparkError(condition, text, { exception: "IllegalArgumentException", sqlState });
}
