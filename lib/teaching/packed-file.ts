/** Hand-ins and whole-browser exports are zips, each with a manifest that names its format and version. */
import { zipSync } from "fflate";
import * as z from "zod/mini";
import { decodeText, encodeText } from "@/lib/common/text";
import { fullAllowance, unpack } from "@/lib/notebook/importing/archive";
import { newerFormat } from "@/lib/storage/errors";

export interface PackedFormat<Manifest> {
  /** Also names the manifest in the zip. */
  format: string;
  version: number;
  /** As a message names it. */
  noun: string;
  manifest: z.ZodMiniType<Manifest>;
}

export function pack<Manifest>(
  { format, version }: PackedFormat<Manifest>,
  manifest: Manifest,
  parts: Record<string, Uint8Array>,
): Uint8Array {
  return zipSync(
    { [`${format}.json`]: encodeText(JSON.stringify({ format, version, ...manifest })), ...parts },
    { level: 1 },
  );
}

export function readPacked<Manifest>(
  { format, version, noun, manifest: shape }: PackedFormat<Manifest>,
  zip: Uint8Array,
): { manifest: Manifest; part(name: string): Uint8Array } {
  const parts = new Map(unpack(zip, fullAllowance()).map(({ path, bytes }) => [path.slice(1), bytes]));
  const damaged = (): Error => new Error(`It is a damaged ${noun}.`);
  const manifestBytes = parts.get(`${format}.json`);
  if (!manifestBytes) throw new Error(`It is not a Bronze Lab ${noun}.`);
  const json = parseJson(decodeText(manifestBytes));
  const header = z.object({ version: z.number() }).safeParse(json);
  if (header.success && header.data.version > version) throw newerFormat(`This ${noun}`);
  const manifest = shape.safeParse(json);
  if (!manifest.success) throw damaged();
  return {
    manifest: manifest.data,
    part(name) {
      const bytes = parts.get(name);
      if (!bytes) throw damaged();
      return bytes;
    },
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
