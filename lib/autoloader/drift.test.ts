import fc from "fast-check";
import { expect, test } from "vitest";
import { streamLab } from "@/lib/testing/streams";

const COLUMNS = ["a", "b", "c", "d", "A", "C"];
const KINDS = { small: (n) => n, large: (n) => 4_000_000_000 + n, fraction: (n) => n + 0.5, word: (n) => `w${n}` };

const file = fc.record({
  // Two spellings of one name never share a file.
  columns: fc.uniqueArray(fc.constantFrom(...COLUMNS), { minLength: 1, selector: (name) => name.toLowerCase() }),
  kinds: fc.array(fc.array(fc.constantFrom(...Object.keys(KINDS)), { minLength: 4, maxLength: 4 }), {
    minLength: 1,
    maxLength: 3,
  }),
  runsAfter: fc.boolean(),
});

const scenario = fc.record({
  format: fc.constantFrom("csv", "json"),
  mode: fc.constantFrom("addNewColumns", "addNewColumnsWithTypeWidening", "rescue"),
  infersTypes: fc.boolean(),
  maxFiles: fc.integer({ min: 1, max: 3 }),
  files: fc.array(file, { minLength: 2, maxLength: 5 }),
});

/** `12.0` in a double column is the `12` that was landed. */
const canonical = (name: string, value: unknown) =>
  `${name.toLowerCase()}=${Number.isNaN(Number(value)) ? value : Number(value)}`;

test("under any drift, each value is in a typed column or the rescued one, once", async () => {
  const property = fc.asyncProperty(scenario, async ({ format, mode, infersTypes, maxFiles, files }) => {
    const lab = await streamLab();
    await lab.sql("SET spark.databricks.delta.properties.defaults.enableTypeWidening = true");
    const options = {
      "cloudFiles.format": format,
      "cloudFiles.schemaEvolutionMode": mode,
      "cloudFiles.inferColumnTypes": String(infersTypes),
      "cloudFiles.maxFilesPerTrigger": String(maxFiles),
    };
    async function runToTheEnd(restarts = 0) {
      await lab.load(await lab.cloudFiles(options), { options: { mergeSchema: "true" } }).catch((error) => {
        if (!error.message.includes("UNKNOWN_FIELD_EXCEPTION") || restarts > 3 * files.length) throw error;
        return runToTheEnd(restarts + 1);
      });
    }

    const landed: string[] = [];
    for (const [index, { columns, kinds, runsAfter }] of files.entries()) {
      const rows = kinds.map((row) =>
        columns.map((name, i) => {
          const value = KINDS[row[i]](landed.length + 1);
          landed.push(canonical(name, value));
          return value;
        }),
      );
      const asJson = (row) => JSON.stringify(Object.fromEntries(columns.map((name, i) => [name, row[i]])));
      await lab.land({ [`${index}.${format}`]: (format === "csv" ? [columns, ...rows] : rows.map(asJson)).join("\n") });
      if (runsAfter) await runToTheEnd();
    }
    await runToTheEnd();

    const { schema, rows } = (await lab.request("runSqlCell", { text: "SELECT * FROM bronze" }))!;
    const found = rows
      .flatMap((row) => schema.fields.map(({ name }, i) => [name, row[i]] as const))
      .flatMap(([name, value]) =>
        name === "_rescued_data" ? Object.entries(JSON.parse(String(value)) ?? {}) : [[name, value] as const],
      )
      .filter(([name, value]) => value !== null && name !== "_file_path");
    expect(found.map(([name, value]) => canonical(name, value)).sort()).toEqual(landed.sort());
  });
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.SCHEDULES ?? 25) });
}, 0);
