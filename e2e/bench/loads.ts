/** Loads of generated files. Spark has no `cloudFiles` or Delta here, so its side is a file stream into Parquet. */
import { readFileSync } from "node:fs";
import { drop, roundsFor, type Side, type Workload } from "./workload";

export const ORDERS = "order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2)";
const LAB_ROOT = "/Volumes/workspace/default/bench";

export type Format = "csv" | "json" | "parquet" | "text" | "binaryFile";
export type Language = "Python" | "SQL";

export interface Files {
  folder: string;
  /** The function in data.py that makes a line. */
  line: string;
  schema: string;
  format: Format;
  files: number;
  rows: number;
}

const LOAD: Record<Side, string> = {
  lab: `
def load(name, folder, format, schema, *more):
    (spark.readStream.format("cloudFiles").option("cloudFiles.format", format).option("rescuedDataColumn", "_rescued_data")
        .options(**({"header": True} if format == "csv" else {})).schema(schema).load(f"{ROOT}/{folder}").select(*lineage(), *more)
        .writeStream.option("checkpointLocation", f"{ROOT}/checkpoints/{name}").trigger(availableNow=True)
        .toTable(name).awaitTermination())
    print(spark.table(name).count())`,
  spark: `
def load(name, folder, format, schema, *more):
    keeps_bad_rows = ", _corrupt_record STRING" if format in ("csv", "json") else ""
    (spark.readStream.format(format).option("header", True).schema(schema + keeps_bad_rows)
        .load(f"{ROOT}/{folder}").select(*lineage(), *more)
        .writeStream.option("checkpointLocation", f"{ROOT}/checkpoints/{name}").trigger(availableNow=True)
        .start(f"{ROOT}/tables/{name}").awaitTermination())
    print(spark.read.parquet(f"{ROOT}/tables/{name}").count())`,
};

const SQL_LINEAGE =
  "*, _metadata.file_path AS source_file_path, _metadata.file_name AS source_file, " +
  "current_timestamp() AS ingested_at, 'bench' AS load_run";

export function prelude(side: Side, sparkFolder: string): string {
  return `${readFileSync(new URL("data.py", import.meta.url), "utf8")}
from pyspark.sql import functions as F
ROOT = ${JSON.stringify(side === "lab" ? LAB_ROOT : sparkFolder)}
${side === "lab" ? 'spark.sql("CREATE VOLUME IF NOT EXISTS bench")' : ""}
def lineage():
    return ["*", F.col("_metadata.file_path").alias("source_file_path"), F.col("_metadata.file_name").alias("source_file"),
            F.current_timestamp().alias("ingested_at"), F.lit("bench").alias("load_run")]
${LOAD[side]}`;
}

const FIXED_SCHEMAS: Partial<Record<Format, string>> = {
  text: "value STRING",
  binaryFile: "path STRING, modificationTime TIMESTAMP, length BIGINT, content BINARY",
};

const schemaOf = ({ format, schema }: Files): string => FIXED_SCHEMAS[format] ?? schema;
const folderOf = ({ format, folder }: Files): string => (format === "parquet" ? `${folder}_parquet` : folder);

function land({ folder, line, schema, format, files, rows }: Files, first = 0): string {
  const header = format === "json" ? [] : schema.split(", ").map((column) => column.split(" ")[0]);
  return `land(f"{ROOT}/${folder}", ${line}, "${header}", ${files}, ${rows}, ${first})`;
}

/** Text and binaryFile read the CSV files as they are. Parquet files are made from them, one for one. */
function landOnce(files: Files): string {
  const unlessThere = (folder: string, make: string): string => `if not os.path.exists(f"{ROOT}/${folder}"): ${make}`;
  const convert = `spark.read.csv(f"{ROOT}/${files.folder}", header=True, schema="${ORDERS}").withColumn("file", F.expr("order_id DIV ${files.rows}")).write.partitionBy("file").parquet(f"{ROOT}/${folderOf(files)}")`;
  const landed = unlessThere(files.folder, land(files));
  return files.format === "parquet" ? `${landed}\n${unlessThere(folderOf(files), convert)}` : landed;
}

const load = (name: string, files: Files, more = ""): string =>
  `load("${name}", "${folderOf(files)}", "${files.format}", "${schemaOf(files)}"${more && `, ${more}`})`;

/** `more` is Python for columns to add. */
export function autoLoader(name: string, goal: number, files: Files, more = ""): Workload {
  return {
    name,
    goal,
    rounds: roundsFor(files.files * files.rows),
    setUp: () => landOnce(files),
    round(side, n) {
      const table = `${files.format}_${files.folder}${more && "_more"}_${n}`;
      return { timed: load(table, files, more), after: drop(side, table) };
    },
  };
}

export function oneMoreFile(name: string, goal: number, files: Files): Workload {
  const table = `${files.folder}_growing`;
  return {
    name,
    goal,
    rounds: 9,
    setUp: () => `${landOnce(files)}\n${load(table, files)}`,
    round: (_, n) => ({ before: land({ ...files, files: 1 }, files.files + n), timed: load(table, files) }),
  };
}

/** The lab's round for a statement that fills `table`. */
function statement(language: Language, sql: string, table: string): { timed: string; after: string } {
  return language === "SQL"
    ? {
        timed: `%sql\n${sql};\nSELECT count(*) FROM ${table}`,
        after: `print(_sqldf.first()[0])\n${drop("lab", table)}`,
      }
    : { timed: `spark.sql("${sql}")\nprint(spark.table("${table}").count())`, after: drop("lab", table) };
}

export function streamingTable(name: string, goal: number, files: Files, language: Language): Workload {
  const header = files.format === "csv" ? ", header => true" : "";
  const source = `read_files('${LAB_ROOT}/${folderOf(files)}', format => '${files.format}'${header}, schema => '${schemaOf(files)}', rescuedDataColumn => '_rescued_data')`;
  const sql = `CREATE OR REFRESH STREAMING TABLE streamed AS SELECT ${SQL_LINEAGE} FROM STREAM ${source}`;
  const stream = autoLoader(name, goal, files);
  return {
    ...stream,
    round: (side, n) => (side === "lab" ? statement(language, sql, "streamed") : stream.round(side, n)),
  };
}

/** Both sides read CSV as text, as COPY INTO does, and select `columns` from it. */
export function copyInto(name: string, goal: number, files: Files, language: Language, columns = "*"): Workload {
  const sql = `COPY INTO copied FROM (SELECT ${columns} FROM '${LAB_ROOT}/${files.folder}') FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true') COPY_OPTIONS ('mergeSchema' = 'true')`;
  const rewrite = `rows = spark.read.csv(f"{ROOT}/${files.folder}", header=True)
spark.sql("SELECT ${columns} FROM {rows}", rows=rows).write.mode("overwrite").parquet(f"{ROOT}/copied")
print(spark.read.parquet(f"{ROOT}/copied").count())`;
  return {
    ...autoLoader(name, goal, files),
    round: (side) =>
      side === "lab"
        ? { before: 'spark.sql("CREATE TABLE copied");', ...statement(language, sql, "copied") }
        : { timed: rewrite },
  };
}

/** The same Python on both sides. `FILES` in it stands for the folder. */
export function batch(name: string, goal: number, files: Files, timed: string): Workload {
  return {
    ...autoLoader(name, goal, files),
    round: () => ({ timed: timed.replaceAll("FILES", `f"{ROOT}/${files.folder}"`) }),
  };
}
