import { expect, test } from "vitest";
import { testEngine } from "@/lib/testing/engine";
import { generateOrders, practiceOrders } from "../orders";
import { isRightGuess, sameValue } from "./compare";
import { WorkspaceReader } from "./workspace-reader";

test.each([
  ["71", "71.00", true],
  ["EAST,13;WEST, .5", "EAST, 13.00; WEST, 0.50", true],
  ["10", "100", false],
  ["1; 2", "1, 2", false],
  ["east", "EAST", false],
  ["9007199254740993", "9007199254740992", false],
])("%s against %s", (a, b, expected) => expect(sameValue(a, b)).toBe(expected));

test.each([
  [" 350,000 ", "350000", true],
  ["63,5", "63.50", true],
  ["String", "string", true],
  ["", "0", false],
  ["7", "70", false],
])("the guess %s for %s", (guess, actual, expected) => expect(isRightGuess(guess, actual)).toBe(expected));

test("a reader finds stored tables by pattern, says what is missing, and changes nothing", async () => {
  const engine = await testEngine();
  const read = (query: string) =>
    new WorkspaceReader(engine, [{ name: "t", kind: "table", pattern: ["*", "lab_*", "orders"] }]).read(query);

  await engine.sql("CREATE SCHEMA lab_x");
  await engine.sql("CREATE TEMP VIEW orders AS SELECT 1");
  expect(await read("SELECT * FROM {{t}}")).toEqual({ problem: "There is no table `orders` in `lab_*` yet." });

  await engine.sql("CREATE TABLE lab_x.orders AS SELECT * FROM VALUES (1, DATE'2026-01-02'), (2, NULL) AS t(id, day)");
  expect(await read("DELETE FROM {{t}}")).toHaveProperty("problem");
  expect(await read("SELECT * FROM {{t}} ORDER BY id")).toEqual({ value: "1, 2026-01-02; 2, null" });
  expect(await read("SELECT * FROM {{t}} WHERE false")).toEqual({ value: "no rows" });
  expect(await read("SELECT price FROM {{t}}")).toEqual({ problem: expect.stringContaining("`price`") });
  expect(await read("FILES /tmp/nowhere")).toEqual({ value: "0" });
});

test("generated orders load to their worked-out answers", async () => {
  const engine = await testEngine();
  const files = [
    ...Array.from({ length: 20 }, (_, seed) => practiceOrders(String(seed))),
    generateOrders({ seed: "wide", newColumn: true, faults: 1 }),
  ];
  for (const { name, csv } of files) await engine.put(`/tmp/orders/${name}`, csv);
  const loaded = await engine.sql(`
    SELECT _metadata.file_name, count(*), count(_rescued_data), sum(quantity * unit_price)
    FROM read_files('/tmp/orders', format => 'csv', header => true, rescuedDataColumn => '_rescued_data',
                    schema => 'order_id INT, store STRING, quantity INT, unit_price DECIMAL(10,2)')
    GROUP BY 1`);
  expect(loaded.sort()).toEqual(files.map(({ name, rows, rescued, revenue }) => [name, rows, rescued, revenue]).sort());
  expect(engine.notes).toEqual([]);
  expect(new Set(files.map(({ csv }) => csv)).size).toBe(files.length);
});

test("a seed gives the same file in every build, because marks are recomputed from it", () => {
  expect(practiceOrders("lesson/step/ada/0")).toMatchInlineSnapshot(`
    {
      "csv": "order_id,store,quantity,unit_price
    545310,WEST,1,5.00
    545311,NORTH,2,tbd
    545312,NORTH,1,11.50
    545313,NORTH,4,6.00
    545314,NORTH,4,8.50
    ",
      "name": "orders_d1d4168b.csv",
      "rescued": 1,
      "revenue": "74.50",
      "rows": 5,
    }
  `);
});
