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

  await time("the text-cleaning query in bare DuckDB", () =>
    db.execute("SELECT max(regexp_replace(upper(trim(concat(' ', store, '-', id))), '[0-9]+', '#', 'g')) FROM orders"),
  );
  db.defineFunction("one", "int", () => 1);
  await time("1M texts from DuckDB to a JavaScript function that does nothing", () =>
    db.execute("SELECT max(one(id::TEXT || store)) FROM orders"),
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

/** `work` is the text of a function of the round's number, which runs in the engine's worker after `setUp`. */
function inWorker(url: string, what: string, setUp: string, work: string): Promise<void> {
  return withCells(url, [], async (_, { page }) => {
    const worker = page.workers().find((each) => each.url().includes("engine-worker"))!;
    const times = await worker.evaluate<number[]>(`(async () => {
      ${setUp}
      const times = [];
      for (let round = 0; round < ${ROUNDS}; round++) {
        const started = performance.now();
        await (${work})(round);
        times.push(performance.now() - started);
      }
      return times;
    })()`);
    printRow(`Floor: ${what}`, duration(median(times)));
  });
}

const JSON_ORDERS = `const text = Array.from({ length: 1e6 }, (_, n) =>
  JSON.stringify({ order_id: n, store: "NORTH", quantity: n % 9, unit_price: ((n * 7919) % 9000) / 100 })).join("\\n");
  const bytes = new TextEncoder().encode(text);`;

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
    "the UDF in bare Python: 1M pairs of arguments made, the calls, and the answers joined",
    "import array\nstores = ' '.join(f'S{n % 7}' for n in range(1000000))\nnumbers = array.array('i', (n % 5003 for n in range(1000000)))",
    'print(len(" ".join(map(lambda store, n: f"{store}-{n}", stores.split(" "), numbers.tolist()))))',
  );
  await inWorker(
    url,
    "1M JSON lines through the browser's own JSON.parse, on one core",
    JSON_ORDERS,
    '() => new TextDecoder().decode(bytes).split("\\n").forEach((line) => JSON.parse(line))',
  );
  await inWorker(
    url,
    "the bytes of those lines written to OPFS and flushed",
    `${JSON_ORDERS} const root = await navigator.storage.getDirectory();`,
    `async (round) => {
      const handle = await (globalThis.file = await root.getFileHandle("floor" + round, { create: true })).createSyncAccessHandle();
      handle.write(bytes);
      handle.flush();
      handle.close();
    }`,
  );
  await inDuckDb();
}
