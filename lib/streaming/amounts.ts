/** Durations and sizes as options and triggers spell them. */
import { sparkError, type SparkError } from "@/lib/common/errors";
import type { OptionSet } from "@/lib/formats/options";
import { parseIntervalParts } from "@/lib/sql/values/interval";

export const DAY_MS = 86_400_000;

export function invalidOption(name: string, value: string, expected: string): SparkError {
  return sparkError("INVALID_OPTION_VALUE", `Invalid value '${value}' for option '${name}': it must be ${expected}.`, {
    exception: "IllegalArgumentException",
    sqlState: "42K06",
  });
}

export function parseDuration(name: string, text: string): number {
  const parts = parseIntervalParts(text);
  const milliseconds = parts && parts.months === 0 ? parts.days * DAY_MS + Number(parts.micros) / 1000 : -1;
  if (milliseconds < 0) throw invalidOption(name, text, "a time in weeks or less, such as '10 seconds' or '30 days'");
  return milliseconds;
}

export function durationOption(options: OptionSet, name: string): number | undefined {
  const text = options.text(name);
  return text === undefined ? undefined : parseDuration(name, text);
}

export interface Caps {
  files: number;
  bytes: number;
  /** Otherwise the file that crosses `bytes` is still taken. A first file always is. */
  isStrict?: boolean;
}

export function readCaps(options: OptionSet, prefix = ""): Caps {
  const filesName = `${prefix}maxFilesPerTrigger`;
  const files = options.integer(filesName) ?? Infinity;
  if (files <= 0) throw invalidOption(filesName, String(files), "a positive integer");
  const bytesName = `${prefix}maxBytesPerTrigger`;
  const bytes = options.text(bytesName);
  return { files, bytes: bytes === undefined ? Infinity : parseBytes(bytesName, bytes) };
}

export function parseBytes(name: string, text: string): number {
  const [, digits, unit = ""] = /^(\d+)(?:([kmgtp])b?|b)?$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Number(digits) * 1024 ** (unit ? "kmgtp".indexOf(unit) + 1 : 0);
  if (!(bytes > 0)) throw invalidOption(name, text, "a positive size, such as 500, 64k or 10g");
  return bytes;
}

/** Counts a batch's files against its caps. */
export class Budget {
  private files = 0;
  private bytes = 0;

  constructor(private readonly caps: Caps | undefined) {}

  admit(size: number): boolean {
    const { files = Infinity, bytes = Infinity, isStrict } = this.caps ?? {};
    const isFull = isStrict ? this.files > 0 && this.bytes + size > bytes : this.bytes >= bytes;
    if (isFull || this.files >= files) return false;
    this.files++;
    this.bytes += size;
    return true;
  }
}
