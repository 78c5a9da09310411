/** docs/auto-loader.md: a short manual of loading files, and the option table. */
import { OPTIONS, type OptionDefinition, type Scope } from "@/lib/formats/options";

const MANUAL = `# Loading files

Auto Loader, \`COPY INTO\`, \`read_files\` and \`spark.read\` share one reader for each format: CSV, JSON, Parquet, text and
binaryFile. A name that ends in \`.gz\` is unpacked as it is read. Avro, ORC and XML are refused by name.
[Differences](differences.md) lists where the lab departs from Databricks.

## Four ways in

\`\`\`python
(spark.readStream.format("cloudFiles")
    .option("cloudFiles.format", "csv")
    .option("cloudFiles.schemaLocation", checkpoint)
    .load(landing)
    .writeStream.option("checkpointLocation", checkpoint)
    .option("mergeSchema", "true")
    .trigger(availableNow=True)
    .toTable("bronze_orders")
    .awaitTermination())
\`\`\`

\`\`\`sql
COPY INTO bronze_orders FROM '/Volumes/workspace/default/files/orders'
FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true') COPY_OPTIONS ('mergeSchema' = 'true');

SELECT * FROM read_files('/Volumes/workspace/default/files/orders', format => 'csv');
\`\`\`

| | Auto Loader | \`COPY INTO\` | \`read_files\` | \`spark.read\` |
| --- | --- | --- | --- | --- |
| Remembers loaded files | In its checkpoint | In the table | Only after \`STREAM\` | No |
| Inferred types | STRING | CSV: STRING; JSON: real | Real | CSV: STRING; JSON: real |
| CSV header when inferring | Yes | No | Yes | No |
| \`_rescued_data\` when inferring | Yes | No | Yes | No |
| Subfolders | All | Partitions only | All | Partitions only |

A file is known by its path, so a rewritten file is not loaded again and a renamed one is. Names that begin with \`_\` or
\`.\` are skipped, and folders named \`key=value\` become columns. Paths take the globs \`?\`, \`*\`, \`[a-z]\`, \`[^a]\` and
\`{a,b}\`. The hidden column \`_metadata\` has \`file_path\`, \`file_name\`, \`file_size\`, \`file_block_start\`,
\`file_block_length\` and \`file_modification_time\`.

\`read_files\` takes Auto Loader's options without \`cloudFiles.\`, and \`schema => 'id INT, …'\`.

## When files drift

| \`cloudFiles.schemaEvolutionMode\` | A new column | A value that does not fit |
| --- | --- | --- |
| \`addNewColumns\` (default when inferring) | Is stored in the schema and stops the stream; a restart loads it | NULL, and rescued |
| \`addNewColumnsWithTypeWidening\` | The same | Stops the stream if a wider number type would hold it; otherwise rescued |
| \`rescue\` | Is rescued | NULL, and rescued |
| \`failOnNewColumns\` | Stops the stream at every start | NULL, and rescued |
| \`none\` (default with a schema) | Is dropped | NULL |

The table gains a column only if the writer has \`mergeSchema\`. Setting \`rescuedDataColumn\` turns rescue on for any
reader. The column is NULL for a clean row, and otherwise holds JSON such as
\`{"quantity":"two","_file_path":"/Volumes/…/c.csv"}\`. With rescue on, CSV columns bind by header name; with a declared
schema and no rescue they bind by position. A record that is not valid JSON is not rescued: it becomes a row of NULLs,
and a \`_corrupt_record STRING\` column keeps its text.

## Files as people save them

The rows are the ones that Databricks gives. Where those are probably not what was meant, a note under the cell names
the cause and the option.

| The file has | Set |
| --- | --- |
| Semicolons or tabs | \`sep\` |
| A title above the header | \`skipRows\` |
| Decimal commas | \`locale\`, with a DECIMAL column |
| Day-first dates | \`dateFormat\` or \`timestampFormat\` |
| Windows-1252 | \`encoding\`; for JSON also \`multiLine\` or \`lineSep\` |
| UTF-16 | \`encoding\` and \`multiLine\` |
| Doubled quotes | \`escape\` to \`"\` |
| Line breaks inside quotes, or pretty-printed JSON | \`multiLine\` |
| Column names in another case | \`readerCaseSensitive\` to \`false\` |
| Spaces around values | \`ignoreLeadingWhiteSpace\` and \`ignoreTrailingWhiteSpace\` |
| An Excel workbook | Nothing reads it: save the sheet as CSV |

## Options

Names match in any case. An unknown \`cloudFiles.\` option is an error. Any other option that Databricks would ignore is
ignored here too, with a note.
`;

const SECTIONS: Record<Scope, string> = {
  cloudFiles: "Auto Loader",
  files: "Every file reader",
  csv: "Reading CSV",
  json: "Reading JSON",
  text: "Reading text",
  parquet: "Reading Parquet",
  binaryFile: "Reading binary files",
  copy: "`COPY_OPTIONS`",
  fileStream: "Plain file streams",
  deltaReader: "Reading a Delta table",
  deltaStream: "Streaming from a Delta table",
  streamWriter: "Writing a stream",
  consoleWriter: "The console sink",
  deltaWriter: "Writing a Delta table",
  writer: "Every batch writer",
  csvWriter: "Writing CSV",
  jsonWriter: "Writing JSON",
  textWriter: "Writing text",
  parquetWriter: "Writing Parquet",
};

const code = (text: string): string => (text === "" ? "empty" : `\`${text.replaceAll("\n", "\\n")}\``);

function row({ name, aliases = [], type, default: defaultValue, help }: OptionDefinition): string {
  const choices = Array.isArray(type) ? ` One of ${type.map(code).join(", ")}.` : "";
  const cells = [
    [name, ...aliases].map(code).join(", "),
    defaultValue === undefined ? "" : code(defaultValue),
    help + choices,
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
}

function section(scope: Scope, title: string): string {
  const options = OPTIONS.filter(({ scopes }) => scopes.includes(scope));
  if (options.length === 0) return "";
  const rows = options.filter(({ isUnsupported }) => !isUnsupported).map(row);
  const refused = options.filter(({ isUnsupported }) => isUnsupported).map(({ name }) => code(name));
  const table = rows.length > 0 ? `\n| Option | Default | Effect |\n| --- | --- | --- |\n${rows.join("")}` : "";
  return `\n### ${title}\n${table}${refused.length > 0 ? `\nRefused unless left at the default: ${refused.join(", ")}.\n` : ""}`;
}

export function optionsReference(): string {
  return (
    MANUAL +
    Object.entries(SECTIONS)
      .map(([scope, title]) => section(scope as Scope, title))
      .join("")
  );
}
