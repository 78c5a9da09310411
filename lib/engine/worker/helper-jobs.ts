import { PARSE_FILES } from "@/lib/files/parse/parse-files";
import { ENCODE_PARQUET } from "@/lib/formats/parquet/encode";

/** All that a helper thread can be asked to do. */
export const HELPER_JOBS = [PARSE_FILES, ENCODE_PARQUET];
