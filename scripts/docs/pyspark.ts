/** docs/pyspark.md: the Python API as the package itself reports it, and the SQL statements. */
import { testLab } from "@/lib/testing/lab";
import { SQL_TABLE } from "./sql";

/** Prints `[class, members that work, members that refuse]` for each class. */
const INTROSPECTION = `
import json
from delta.tables import DeltaMergeBuilder, DeltaTable, DeltaTableBuilder
from pyspark import sql
from pyspark.errors import lacking
from pyspark.sql import conf, streaming, udf

def refuses(member):
    return getattr(getattr(member, "fget", member), "__code__", None) is lacking("").__code__

def listing(cls):
    names = [name for name in dir(cls) if not name.startswith("_")]
    refused = [name for name in names if refuses(getattr(cls, name))]
    return [cls.__name__, [name for name in names if name not in refused], refused]

print(json.dumps([listing(cls) for cls in [
    sql.SparkSession, sql.Catalog, conf.RuntimeConfig, udf.UDFRegistration,
    sql.DataFrame, sql.Column, sql.GroupedData, sql.Window, sql.Observation,
    sql.DataFrameReader, sql.DataFrameWriter, sql.DataFrameWriterV2,
    streaming.DataStreamReader, streaming.DataStreamWriter, streaming.StreamingQuery, streaming.StreamingQueryManager,
    DeltaTable, DeltaMergeBuilder, DeltaTableBuilder,
]]))`;

const INTRODUCTION = `# PySpark and SQL

Python cells have the API of PySpark 4.1 and of \`delta.tables\`. Anything listed as refused raises \`NOT_SUPPORTED_IN_LAB\`
with its name. So do RDDs, pandas, \`pyspark.ml\`, \`dlt\` and \`pyspark.pipelines\`. [Functions](functions.md) lists
\`pyspark.sql.functions\`, and [Differences](differences.md) lists where the lab departs from Databricks.

On classic compute a wrong name fails when the DataFrame is built; on serverless compute, when it is used.

## Python

| Class | Works | Refused |
| --- | --- | --- |`;

const SQL = `## SQL

A cell may hold several statements, parted by \`;\`. It shows the last one's result, which Python and later SQL cells can
read as \`_sqldf\`. \`:name\` is a widget's value, \`IDENTIFIER(:name)\` makes a name of it, and \`\${name}\` inserts a widget or a
setting as text.

${SQL_TABLE}
`;

const listed = (names: string[]): string => names.map((name) => `\`${name}\``).join(", ");

export async function pysparkReference(): Promise<string> {
  const lab = await testLab();
  const { text, error } = await lab.run(INTROSPECTION).finally(() => lab.close());
  if (error) throw new Error(error.message);
  const classes: [name: string, working: string[], refused: string[]][] = JSON.parse(text);
  const rows = classes.map(([name, working, refused]) => `| \`${name}\` | ${listed(working)} | ${listed(refused)} |`);
  return [INTRODUCTION, ...rows, "", SQL].join("\n");
}
