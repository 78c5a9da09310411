/** Java's zone ids: offsets such as `+02:00` or `UTC-5`, regions through `Intl`, and the old three-letter names. */
import { SECONDS_PER_DAY, toEpochDays } from "./calendar";

/** Seconds ahead of UTC at an instant, itself in seconds since 1970. */
export type TimeZone = (epochSeconds: number) => number;

export const UTC: TimeZone = () => 0;

const SHORT_IDS = new Map(
  Object.entries({
    ...{ EST: "-05:00", MST: "-07:00", HST: "-10:00", PST: "America/Los_Angeles", CST: "America/Chicago" },
    ...{ AST: "America/Anchorage", PNT: "America/Phoenix", PRT: "America/Puerto_Rico", CNT: "America/St_Johns" },
    ...{ IET: "America/Indiana/Indianapolis", AGT: "America/Argentina/Buenos_Aires", BET: "America/Sao_Paulo" },
    ...{ ECT: "Europe/Paris", ART: "Africa/Cairo", CAT: "Africa/Harare", EAT: "Africa/Addis_Ababa" },
    ...{ NET: "Asia/Yerevan", PLT: "Asia/Karachi", IST: "Asia/Kolkata", BST: "Asia/Dhaka", VST: "Asia/Ho_Chi_Minh" },
    ...{ CTT: "Asia/Shanghai", JST: "Asia/Tokyo", ACT: "Australia/Darwin", AET: "Australia/Sydney" },
    ...{ SST: "Pacific/Guadalcanal", NST: "Pacific/Auckland", MIT: "Pacific/Apia" },
  }),
);

const OFFSET = /^(?:UTC|GMT|UT)?([+-])(?:(\d{1,2})(?::(\d{1,2})(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$/;
/** `Intl` ignores case and Java does not. */
const REGION = /^[A-Z][\w+-]*(?:\/[A-Z][\w+-]*)*$/;
const MAX_OFFSET_SECONDS = 18 * 3600;
const MAX_DATE_SECONDS = 8e12;
const MAX_REMEMBERED_DAYS = 100_000;

const regions = new Map<string, TimeZone>();

export const isShortZoneId = (id: string): boolean => SHORT_IDS.has(id);

export function findTimeZone(id: string): TimeZone | undefined {
  if (id === "Z" || id === "UTC" || id === "GMT" || id === "UT") return UTC;
  const name = SHORT_IDS.get(id) ?? id;
  const offset = OFFSET.exec(name);
  if (!offset) return REGION.test(name) ? (regions.get(name) ?? openRegion(name)) : undefined;
  const [hours, minutes, seconds] = [2, 3, 4].map((group) => Number(offset[group] ?? offset[group + 3] ?? 0));
  const size = hours * 3600 + minutes * 60 + seconds;
  if (minutes > 59 || seconds > 59 || size > MAX_OFFSET_SECONDS) return undefined;
  return () => (offset[1] === "-" ? -size : size);
}

/** The offset of a wall-clock time. Like Java, it takes the earlier offset in a gap or an overlap. */
export function offsetOfLocalTime(zone: TimeZone, localSeconds: number): number {
  const before = zone(localSeconds - SECONDS_PER_DAY);
  const after = zone(localSeconds + SECONDS_PER_DAY);
  if (before === after || zone(localSeconds - before) === before) return before;
  return zone(localSeconds - after) === after ? after : before;
}

function openRegion(timeZone: string): TimeZone | undefined {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    return undefined;
  }
  const known = format.resolvedOptions().timeZone;
  if (known !== timeZone && (known.toLowerCase() === timeZone.toLowerCase() || /[A-Z]{4}/.test(timeZone)))
    return undefined;
  const zone = rememberByDay((epochSeconds) => {
    const instant = Math.min(MAX_DATE_SECONDS, Math.max(toEpochDays(1, 1, 1) * SECONDS_PER_DAY, epochSeconds));
    const text = format.format(instant * 1000).replace("\u2212", "-");
    return findTimeZone(text.slice(text.indexOf("GMT")))?.(0) ?? 0;
  });
  regions.set(timeZone, zone);
  return zone;
}

/** `Intl` is slow, and on most days the offset does not change. */
function rememberByDay(lookUp: TimeZone): TimeZone {
  const offsets = new Map<number, number>();
  const atMidnight = (day: number): number => {
    if (offsets.size > MAX_REMEMBERED_DAYS) offsets.clear();
    const offset = offsets.get(day) ?? lookUp(day * SECONDS_PER_DAY);
    offsets.set(day, offset);
    return offset;
  };
  return (epochSeconds) => {
    const day = Math.floor(epochSeconds / SECONDS_PER_DAY);
    const offset = atMidnight(day);
    return offset === atMidnight(day + 1) ? offset : lookUp(epochSeconds);
  };
}
