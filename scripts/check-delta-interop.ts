/**
 * Opens downloaded tables with the independent `deltalake` reader, and compares every version's
 * rows and the history with the lab's own. DELTALAKE_PYTHON names a Python with deltalake and pyarrow.
 */
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { testEngine } from "@/lib/testing/engine";

const TABLES = {
  appended: `
    CREATE TABLE appended (id INT NOT NULL, name STRING COMMENT 'Who');
    INSERT INTO appended VALUES (1, 'Zoë'), (2, NULL);
    ALTER TABLE appended ADD CONSTRAINT positive CHECK (id > 0);
    INSERT INTO appended VALUES (3, '');
    RESTORE appended VERSION AS OF 1`,
  evolved: `
    CREATE TABLE evolved AS SELECT 1 AS id, named_struct('a', 1) AS details;
    MERGE WITH SCHEMA EVOLUTION INTO evolved
    USING (SELECT 2 AS id, named_struct('a', 2, 'b', 'new') AS details, 'web' AS channel) s ON evolved.id = s.id
    WHEN NOT MATCHED THEN INSERT *;
    ALTER TABLE evolved ADD COLUMNS (flag BOOLEAN AFTER id);
    INSERT INTO evolved (id) VALUES (3)`,
  partitioned: `
    CREATE TABLE partitioned (id INT, city STRING, day DATE, at TIMESTAMP) PARTITIONED BY (city, day, at);
    INSERT INTO partitioned VALUES (1, 'São Paulo/SP 100%', '2026-01-01', '2026-01-01 10:20:30.5'), (2, NULL, NULL, NULL);
    INSERT INTO partitioned VALUES (3, NULL, NULL, NULL);
    OPTIMIZE partitioned;
    UPDATE partitioned SET city = 'Oslo' WHERE id = 3`,
  merged: `
    CREATE TABLE merged TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true') AS SELECT id, id * 10 AS qty FROM range(5);
    INSERT INTO merged SELECT id, 0 FROM range(5, 10);
    MERGE INTO merged t USING (SELECT id FROM range(8, 12)) s ON t.id = s.id
    WHEN MATCHED AND s.id = 8 THEN DELETE WHEN MATCHED THEN UPDATE SET qty = -1 WHEN NOT MATCHED THEN INSERT (id) VALUES (id);
    OPTIMIZE merged;
    DELETE FROM merged WHERE id < 2`,
  typed: `
    CREATE TABLE typed AS SELECT 1 AS id, 1Y AS tiny, 9007199254740993L AS big, 1.5F AS single, 2.25D AS dual, 12.50 AS price,
      1234567890123456789012.345 AS huge, X'00FF' AS bytes, DATE'1969-12-31' AS day, TIMESTAMP'2026-01-02 03:04:05.678901' AS at,
      TIMESTAMP_NTZ'2026-01-02 03:04:05' AS local, array(1, NULL) AS list, map('k', array(named_struct('a', true))) AS lookup,
      named_struct('x', named_struct('y', 'z')) AS nested;
    INSERT INTO typed (id) VALUES (2)`,
  renamed: `
    CREATE TABLE renamed TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT 1 AS id, 'a' AS old, 2 AS gone;
    ALTER TABLE renamed RENAME COLUMN old TO \`new name\`;
    ALTER TABLE renamed DROP COLUMN gone;
    INSERT INTO renamed VALUES (2, 'b')`,
};

const { sql, request } = await testEngine();

async function labView(name: string): Promise<unknown[]> {
  const versions = [];
  for (const { version, operation, metrics, schema } of await request("tableHistory", { name })) {
    const rows = await sql(`SELECT * FROM ${name} VERSION AS OF ${version} ORDER BY id`);
    versions.push({ version, operation, metrics, columns: schema.fields.map((field) => field.name), rows });
  }
  return versions;
}

const folder = mkdtempSync(join(tmpdir(), "bronze-lab-delta-"));
try {
  for (const [name, statements] of Object.entries(TABLES)) {
    await sql(statements);
    const zip = join(folder, `${name}.zip`);
    writeFileSync(zip, await request("tableZip", { name }));
    const reader = fileURLToPath(new URL("read-delta-zip.py", import.meta.url));
    const output = execFileSync(process.env.DELTALAKE_PYTHON ?? "python3", [reader, zip], { encoding: "utf8" });
    const expected = await labView(name);
    deepStrictEqual(JSON.parse(output), expected);
    console.log(`${name}: deltalake reads the same rows and history at ${expected.length} versions`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
