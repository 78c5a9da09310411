import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { CACHE, fingerprint } from "./sources";

/** Brotli's two highest qualities would add minutes to a first build. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 } };

const COMPRESSORS = {
  gz: (bytes: Buffer) => promisify(gzip)(bytes, { level: 9 }),
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, BROTLI),
};

/** The path of a compressed copy. Compressing is slow, so copies are kept by their source's fingerprint. */
export async function compressed(file: string, format: keyof typeof COMPRESSORS): Promise<string> {
  const folder = join(CACHE, "compressed");
  const copy = join(folder, `${fingerprint([file])}.${format}`);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(copy)) writeFileSync(copy, await COMPRESSORS[format](readFileSync(file)));
  return copy;
}
