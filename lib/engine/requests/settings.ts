/** `spark.conf`, and the settings of a session's builder. */
import {
  isModifiable,
  isStartUpSetting,
  listSettings,
  readSetting,
  setSetting,
  unsetSetting,
} from "@/lib/commands/settings";
import type { Context } from "@/lib/session/context";

type Key = { key: string };
type Assignment = Key & { value: string };

export const settingRequests = {
  confGet: (context: Context, { key, fallback }: Key & { fallback?: string | null }): string | null =>
    readSetting(context, key, fallback),
  confSet: (context: Context, { key, value }: Assignment): void => setSetting(context, key, value),
  confUnset: (context: Context, { key }: Key): void => unsetSetting(context, key),
  confAll: (context: Context): [string, string][] => listSettings(context),
  confIsModifiable: (context: Context, { key }: Key): boolean => isModifiable(context, key),

  /** A builder passes over start-up settings, as it does for any session that is already running. */
  confSetByBuilder(context: Context, { key, value }: Assignment): void {
    if (!isStartUpSetting(key)) setSetting(context, key, value);
  },
};
