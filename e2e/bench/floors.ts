/** What the libraries need by themselves for the work whose goal is hardest to meet. */
import { tableToIPC } from "apache-arrow";
import { nodeDatabase } from "@/lib/testing/node-runtime";
import { withCells } from "./lab";
import { duration, median, printRow, timed } from "./report";

const ROUNDS = 9;

async function inDuckDb(): Promise<void> {
  const db = await nodeDatabase();
  const time = async (what: string, work: () => unknown): Promise<void> => {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timed(async () => work()));
    printRow(`Floor: ${what}`, duration(median(times)));
  };
  db.execute(`CREATE TABLE orders AS SELECT CAST(range AS INT) AS id, CAST(range % 5003 AS INT) AS customer,
    'S' || range % 7 AS store, CAST(range * 7919 % 9000 / 100 AS DECIMAL(10,2)) AS amount FROM range(1000000)`);
  await time("the window query in bare DuckDB", () =>
    db.execute(`SELECT sum(amount) FROM (SELECT amount,
      row_number() OVER (PARTITION BY customer ORDER BY amount DESC, id) AS place FROM orders) WHERE place <= 3`),
  );

  const throughDuckDb = (source: string, columns: string, select: string): (() => void) => {
    const stream = tableToIPC(db.query(source), "stream");
    return () => {
      db.execute(`CREATE OR REPLACE TABLE copied (${columns})`);
      db.insertIpc("copied", stream);
      Array.from(db.queryStream(select));
    };
  };
  await time(
    "1M rows of three text columns into DuckDB, through its own unchecked casts, and out",
    throughDuckDb(
      "SELECT id::TEXT, (id % 9)::TEXT, amount::TEXT FROM orders",
      "a TEXT, b TEXT, c TEXT",
      "SELECT a::INT, b::INT, c::DECIMAL(10,2) FROM copied",
    ),
  );
  await time(
    "MERGE's 1M rows into DuckDB, through one join, and out",
    throughDuckDb(
      "FROM orders",
      "id INT, customer INT, store TEXT, amount DECIMAL(10,2)",
      "FROM copied ANTI JOIN range(500000, 1500000, 10) ON id = range WHERE id >= 400000",
    ),
  );
}

function inCells(url: string, what: string, setUp: string, cell: string): Promise<void> {
  return withCells(url, [setUp, ...Array.from({ length: ROUNDS }, () => cell)], ([, ...times]) =>
    printRow(`Floor: ${what}`, duration(median(times))),
  );
}

export async function floors(url: string): Promise<void> {
  await inCells(url, "a cell that does nothing", "pass", "pass");
  await inCells(
    url,
    "a cell with three durable writes and a count",
    'spark.sql("CREATE TABLE counted AS SELECT 1 AS id")',
    'for n in range(3): dbutils.fs.put(f"{ROOT}/{n}", "x", True)\nprint(spark.table("counted").count())',
  );
  await inCells(
    url,
    "the UDF's function called 1M times in bare Python",
    "stores, numbers = [f'S{n % 7}' for n in range(1000000)], [n % 5003 for n in range(1000000)]",
    'print(len(list(map(lambda store, n: f"{store}-{n}", stores, numbers))))',
  );
  await inDuckDb();
}
