/** The part of inferring a JSON schema that reads every record, and so is shared between the threads. */
import { SparkError, type ErrorData } from "@/lib/common/errors";
import type { Job } from "@/lib/common/threads/job";
import { Findings, type Noticed } from "@/lib/formats/findings";
import { JsonSchemaFinder } from "@/lib/formats/json/infer";
import { shareOfLines } from "@/lib/formats/lines";
import type { Options } from "@/lib/sql/plan/relation";
import type { Portion } from "../portions";
import { readerOptions } from "../read-plan";
import { openEach } from "./open-each";

interface SiftRequest extends Portion {
  options: Options;
  isAutoLoader: boolean;
}

interface Sifted {
  /** Those that bear on the schema. */
  documents: Uint8Array[];
  noticed: Noticed;
  failure?: ErrorData;
}

function siftJson({ files, contents, share, isAutoLoader, ...request }: SiftRequest): Sifted {
  const [options, findings] = [readerOptions("json", request.options), new Findings()];
  const finder = new JsonSchemaFinder(options, isAutoLoader, findings);
  const byFile: Uint8Array[][] = [];
  const visit = (bytes: Uint8Array): boolean => {
    byFile.push(finder.add(bytes, shareOfLines(bytes, share)));
    return true;
  };
  try {
    openEach(files, contents, { format: "json", options, findings, visit }, { corruptFiles: [], missingFiles: [] });
    return { documents: byFile.flat(), noticed: findings.noticed };
  } catch (error) {
    if (!(error instanceof SparkError)) throw error;
    return { documents: [], noticed: findings.noticed, failure: error.toData() };
  }
}

export const SIFT_JSON: Job<SiftRequest, Sifted> = {
  name: "siftJson",
  run: siftJson,
  movedIn: ({ contents }) => contents.filter((bytes) => bytes !== undefined),
  movedOut: ({ documents }) => documents,
};
