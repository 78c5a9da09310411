import { optionsFor, UNSUPPORTED } from "./definition";

// prettier-ignore
export const WRITER_OPTIONS = [
  ...optionsFor(["writer", "streamWriter"], [
    ["path", "text", undefined, "The folder to write to."],
    ["maxRecordsPerFile", "integer", "0", "Starts a new file after this many rows. 0 sets no limit."],
    ["partitionOverwriteMode", ["static", "dynamic"], "static", "`dynamic` makes an overwrite replace only the partitions that it writes."],
  ]),
  ...optionsFor(["csvWriter", "jsonWriter", "textWriter"], [
    ["compression", ["none", "uncompressed", "gzip"], "none", "Compresses each file.", { aliases: ["codec"], lacks: ["bzip2", "deflate", "lz4", "snappy", "zstd"] }],
    ["lineSep", "text", "\n", "What ends a line."],
    ["encoding", "text", "UTF-8", "The files' character set.", { aliases: ["charset"], isUnsupported: true }],
  ]),
  ...optionsFor(["parquetWriter"], [
    ["compression", ["snappy", "gzip", "zstd", "none", "uncompressed"], "snappy", "Compresses each file.", { lacks: ["lz4", "lz4_raw", "lzo", "brotli"] }],
  ]),
  ...optionsFor(["csvWriter", "jsonWriter"], [
    ["dateFormat", "text", "yyyy-MM-dd", "The pattern of dates."],
    ["timestampFormat", "text", "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]", "The pattern of timestamps."],
    ["timestampNTZFormat", "text", "yyyy-MM-dd'T'HH:mm:ss[.SSS]", "The pattern of timestamps without a zone."],
    ["timeZone", "text", "UTC", "The zone that timestamps are written in.", UNSUPPORTED],
    ["locale", "text", "en-US", "The language of month and day names.", UNSUPPORTED],
  ]),
  ...optionsFor(["csvWriter"], [
    ["header", "boolean", "false", "Writes the column names as the first line."],
    ["sep", "text", ",", "What separates values.", { aliases: ["delimiter"] }],
    ["quote", "character", '"', "What encloses a value that holds the separator."],
    ["escape", "character", "\\", "What comes before a quote inside quotes."],
    ["quoteAll", "boolean", "false", "Puts every value in quotes."],
    ["escapeQuotes", "boolean", "true", "Puts a value that holds a quote in quotes."],
    ["charToEscapeQuoteEscaping", "character", undefined, "What comes before the escape character itself.", UNSUPPORTED],
    ["nullValue", "text", "", "The text of a null."],
    ["emptyValue", "text", '""', "The text of an empty string."],
    ["ignoreLeadingWhiteSpace", "boolean", "true", "Trims the start of each value."],
    ["ignoreTrailingWhiteSpace", "boolean", "true", "Trims the end of each value."],
  ]),
  ...optionsFor(["jsonWriter"], [
    ["ignoreNullFields", "boolean", "true", "Leaves out fields that are null."],
    ["pretty", "boolean", "false", "Writes each record over several indented lines."],
  ]),
  ...optionsFor(["copy"], [
    ["force", "boolean", "false", "Loads files even if the table has loaded them before."],
    ["mergeSchema", "boolean", "false", "Lets the table gain the source's new columns."],
  ]),
];
