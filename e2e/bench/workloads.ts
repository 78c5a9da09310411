/** The work that is timed beside Spark. */
import { autoLoader, batch, copyInto, oneMoreFile, ORDERS, streamingTable, type Files, type Format } from "./loads";
import { queries } from "./queries";
import type { Workload } from "./workload";

const WIDE = ["id INT", ...Array.from({ length: 30 }, (_, i) => `n${i} INT, s${i} STRING`)].join(", ");
const EVENTS =
  "id BIGINT, user STRUCT<name: STRING, geo: STRUCT<lat: DOUBLE>>, items ARRAY<STRUCT<sku: STRING, count: INT>>";
const CASTS = "order_id::int, store, try_cast(quantity AS int) AS quantity, unit_price::decimal(10,2)";

const GROUPED = '.groupBy("store").sum("order_id").orderBy("store").collect()';
const READ = `spark.read.csv(FILES, header=True, schema="${ORDERS}")`;

const orders = (folder: string, files: number, rows: number): Files => ({
  folder,
  line: "order",
  schema: ORDERS,
  format: "csv",
  files,
  rows,
});

const MILLION = orders("million", 10, 100_000);
const SIZES: [size: string, goal: number, files: Files][] = [
  ["6 rows", 10, orders("few", 2, 3)],
  ["1M rows", 2, MILLION],
  ["2,000 files", 10, orders("many", 2000, 5)],
];

const inFormat = (files: Files, format: Format): Files =>
  format === "json" ? { ...files, format, folder: `${files.folder}_json`, line: "json_order" } : { ...files, format };

/** From Python a format is loaded by Auto Loader, and from SQL by a streaming table. */
const FORMATS = (["csv", "json", "parquet", "text", "binaryFile"] as const).flatMap((format) =>
  SIZES.flatMap(([size, goal, files]) => [
    autoLoader(`${format}, ${size} (Python)`, goal, inFormat(files, format)),
    streamingTable(`${format}, ${size} (SQL)`, goal, inFormat(files, format), "SQL"),
  ]),
);

export const WORKLOADS: Workload[] = [
  oneMoreFile("One small new file", 10, orders("small", 2, 3)),
  oneMoreFile("One more file after 2,000", 20, orders("many_more", 2000, 5)),
  ...FORMATS,
  ...SIZES.flatMap(([size, goal, files]) => [
    streamingTable(`Streaming table, ${size} (Python)`, goal, files, "Python"),
    copyInto(`COPY INTO, ${size} (Python)`, goal, files, "Python"),
    copyInto(`COPY INTO, ${size} (SQL)`, goal, files, "SQL"),
  ]),
  copyInto("COPY INTO with three casts, 1M rows (SQL)", 2, MILLION, "SQL", CASTS),
  autoLoader("1M CSV rows in one file", 2, orders("single", 1, 1_000_000)),
  autoLoader("1M CSV rows, with a computed column", 2, MILLION, 'F.expr("quantity * unit_price AS total")'),
  autoLoader("1M CSV rows, half with a bad value", 2, { ...MILLION, folder: "half_bad", line: "half_bad_order" }),
  autoLoader("100,000 CSV rows of 61 columns", 2, { ...orders("wide", 4, 25_000), line: "wide_row", schema: WIDE }),
  autoLoader("500,000 CSV rows of quoted text", 2, {
    ...orders("quoted", 5, 100_000),
    line: "quoted_row",
    schema: "id INT, remark STRING, at TIMESTAMP",
  }),
  autoLoader("300,000 nested JSON rows", 2, {
    ...orders("nested", 3, 100_000),
    line: "nested_event",
    schema: EVENTS,
    format: "json",
  }),
  batch(
    "Infer and group 1M CSV rows",
    2,
    MILLION,
    `print(spark.read.csv(FILES, header=True, inferSchema=True)${GROUPED})`,
  ),
  batch("Infer and group 1M JSON rows", 2, inFormat(MILLION, "json"), `print(spark.read.json(FILES)${GROUPED})`),
  ...["csv", "json", "parquet"].map((format) =>
    batch(
      `Write 1M CSV rows as ${format} files`,
      2,
      MILLION,
      `${READ}.write.mode("overwrite").${format}(f"{ROOT}/written")`,
    ),
  ),
  batch(
    "Write 1M CSV rows as a partitioned table",
    2,
    MILLION,
    `${READ}.write.mode("overwrite").partitionBy("store").saveAsTable("by_store")`,
  ),
  ...queries("100 rows", 2, 100),
  ...queries("1M rows", 2, 1_000_000),
];
