import { DECODE_FILES } from "@/lib/delta/decode-files";
import { WRITE_LINES } from "@/lib/files/output/write-lines";
import { PARSE_FILES } from "@/lib/files/parse/parse-files";
import { SIFT_JSON } from "@/lib/files/parse/sift-json";
import { ENCODE_PARQUET } from "@/lib/formats/parquet/encode";

/** All that a helper thread can be asked to do. */
export const HELPER_JOBS = [PARSE_FILES, SIFT_JSON, DECODE_FILES, ENCODE_PARQUET, WRITE_LINES];
