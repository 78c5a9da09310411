import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { decodeText, encodeText } from "@/lib/common/text";
import type { Output } from "@/lib/kernel/output";
import { decimal, field, INT, structOf } from "@/lib/sql/types/data-type";
import { newCell } from "../cells";
import { unpack } from "../importing/archive";
import { readImport } from "../importing/read-import";
import { newNotebook, notebookPath, type Notebook } from "../notebook";
import { exportNotebook, type ExportFormat } from "./export";
import { parseSource, printSource } from "./source";

const SEED = { seed: 7, numRuns: 150 };
const FORMATS: ExportFormat[] = ["source", "ipynb", "dbc"];

const file = (path: string, contents: string | Uint8Array) => ({
  path,
  bytes: typeof contents === "string" ? encodeText(contents) : contents,
});
const zip = (entries: Record<string, string | Uint8Array>) =>
  zipSync(Object.fromEntries(Object.entries(entries).map(([name, contents]) => [name, file(name, contents).bytes])));
const textOf = ({ name, language, cells }: Notebook) => ({
  name,
  language,
  cells: cells.map(({ source, title }) => ({ source, title })),
});

function reimport(notebook: Notebook, format: ExportFormat) {
  const { name, bytes } = exportNotebook(notebook, format);
  return readImport([file(name, bytes)]).notebooks[0];
}

const SOURCE = `# Databricks notebook source
# MAGIC %md
# MAGIC # Café
# MAGIC
# MAGIC Text

# COMMAND ----------

# DBTITLE 1,Load, then count
if True:
    print(1)

# COMMAND ----------

# MAGIC %sql SELECT 1
`;

describe("Databricks source", () => {
  test("is read with its titles and lines, and printed back the same", () => {
    const parsed = parseSource(SOURCE);
    expect(parsed.cells).toMatchObject([
      { source: "%md\n# Café\n\nText" },
      { source: "if True:\n    print(1)", title: "Load, then count" },
      { source: "%sql SELECT 1" },
    ]);
    expect(parsed.firstLines).toEqual([2, 10, 15]);
    expect(printSource(parsed)).toBe(SOURCE);
  });

  test.each([
    ["a byte order mark", `\uFEFF${SOURCE}`],
    ["CRLF", SOURCE.replaceAll("\n", "\r\n")],
    ["CR", SOURCE.replaceAll("\n", "\r")],
    ["an older export's date", SOURCE.replace("source", "source exported at Mon, 9 Nov 2026 10:00:00 UTC")],
    ["no-break spaces in its markers", SOURCE.replace(/^# (?=Databricks|MAGIC|COMMAND|DBTITLE)/gm, "#\u00a0")],
    ["blank lines around it", `\n\n${SOURCE}\n\n`],
    ["spaces after its markers", SOURCE.replace(/(source|-|MAGIC)$/gm, "$1 ")],
  ])("reads the same with %s", (_, text) => {
    expect(printSource(readImport([file("a.PY", text)]).notebooks[0])).toBe(SOURCE);
  });

  test("code that looks like a marker stays one cell", () => {
    const { cells } = parseSource(
      printSource({ language: "python", cells: [{ source: "a\n# COMMAND ----------\nb" }] }),
    );
    expect(cells).toMatchObject([{ source: "%python\na\n# COMMAND ----------\nb" }]);
  });
});

describe("export, then import", () => {
  const line = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 12 }),
    fc.constantFrom("", "  x", "# MAGI", "-- c", "%sql"),
  );
  const body = fc.array(line, { maxLength: 4 }).map((lines) => lines.join("\n").trim());
  const magic = fc.constantFrom("", "", "%sql\n", "%md\n", "%md ", "%md-sandbox\n", "%fs ", "%python\n");
  const cell = fc
    .tuple(magic, body, fc.constantFrom(undefined, "Step 1, é"))
    .map(([prefix, text, title]) => newCell((prefix + text).trim(), title));
  const notebook = fc
    .record({
      language: fc.constantFrom("python" as const, "sql" as const),
      cells: fc.array(cell, { minLength: 1, maxLength: 5 }),
    })
    .map((parts) => newNotebook({ ...parts, name: "orders v1.2" }));

  test.each(FORMATS)("gives the same notebook as %s", (format) => {
    fc.assert(
      fc.property(notebook, (each) => void expect(textOf(reimport(each, format))).toEqual(textOf(each))),
      SEED,
    );
  });

  test(".ipynb keeps outputs, with plain text beside a grid", () => {
    const schema = structOf([field("id", INT), field("price", decimal(10, 2))]);
    const outputs: Output[] = [
      { kind: "text", stream: "stdout", text: "a\nb" },
      {
        kind: "table",
        table: {
          schema,
          rows: [
            [107, "4.00"],
            [108, null],
          ],
          isTruncated: false,
        },
      },
      { kind: "html", html: "<b>hi</b>" },
      { kind: "result", text: "True" },
      { kind: "error", name: "ValueError", message: "no", traceback: ["line 1"] },
    ];
    const saved = newNotebook({ compute: "serverless", cells: [{ ...newCell("x"), outputs }] });
    expect(reimport(saved, "ipynb")).toMatchObject({ compute: "serverless", cells: [{ outputs }] });
    const printed = JSON.parse(decodeText(exportNotebook(saved, "ipynb").bytes)).cells[0].outputs;
    expect(printed[1].data["text/plain"].join("")).toContain("|107|4.00 |\n|108|NULL |");
  });

  test.each(["ipynb", "dbc"] as const)("%s keeps widgets and their values", (format) => {
    const widgets = [{ kind: "dropdown" as const, name: "store", label: "Store", value: "b", choices: ["a", "b"] }];
    expect(reimport(newNotebook({ widgets }), format).widgets).toEqual(widgets);
  });

  test("a damaged file never gives an internal error", () => {
    const sound = newNotebook({
      cells: [newCell("%md\nhi"), { ...newCell("x", "t"), outputs: [{ kind: "result", text: "1" }] }],
    });
    const damage = fc.tuple(fc.constantFrom(...FORMATS), fc.nat(), fc.nat(40), fc.uint8Array({ maxLength: 4 }));
    fc.assert(
      fc.property(damage, ([format, at, length, inserted]) => {
        const { name, bytes } = exportNotebook(sound, format);
        const damaged = Uint8Array.from([...bytes].toSpliced(at % bytes.length, length, ...inserted));
        const { problems } = readImport([file(name, damaged)]);
        for (const problem of problems) expect(problem).toMatch(/was not imported\. (It|The file|Unpacked)/s);
      }),
      { ...SEED, numRuns: 400 },
    );
  });
});

describe("importing several files", () => {
  test("a zip's notebooks keep their folders, and the rest is data", () => {
    const { notebooks, dataFiles, problems } = readImport([
      file(
        "course.zip",
        zip({
          "course/10 last.sql": "-- Databricks notebook source\nSELECT 1",
          "course/2 first.py": SOURCE,
          "course/helpers.py": "def f(): pass",
          "course\\data\\orders.csv": "id\n1",
          "../../outside.txt": "x",
          "__MACOSX/course/._2 first.py": "x",
          "course/broken.ipynb": "{",
        }),
      ),
    ]);
    expect(notebooks.map(notebookPath)).toEqual(["/course/2 first", "/course/10 last"]);
    expect(dataFiles.map(({ path }) => path)).toEqual([
      "/course/helpers.py",
      "/course/data/orders.csv",
      "/outside.txt",
    ]);
    expect(problems).toEqual([expect.stringMatching(/^course\/broken.ipynb was not imported.*JSON is damaged/)]);
  });

  test("a plain script by itself opens as a notebook", () => {
    expect(readImport([file("q.sql", "SELECT 1")]).notebooks).toMatchObject([
      { language: "sql", cells: [{ source: "SELECT 1" }] },
    ]);
  });

  test("a .dbc's cells are ordered by position, and its Scala notebook is named", () => {
    const commands = [1, 4, 3.5].map((position) => ({ position, command: `p${position}`, commandTitle: "" }));
    const { notebooks, problems } = readImport([
      file(
        "all.dbc",
        zip({
          "manifest.mf": "{}",
          "a/load.python": JSON.stringify({ language: "python", commands }),
          "a/other.scala": JSON.stringify({ language: "scala", commands }),
        }),
      ),
    ]);
    expect(notebooks).toMatchObject([
      { folder: "/a", name: "load", cells: [{ source: "p1" }, { source: "p3.5" }, { source: "p4" }] },
    ]);
    expect(problems).toEqual([expect.stringContaining("Its language is scala")]);
  });

  test("archives share one allowance of bytes and files", () => {
    const archive = zip({ "a.csv": "x".repeat(600), "b.csv": "" });
    const allowance = { bytes: 1000, files: 10 };
    expect(unpack(archive, allowance)).toHaveLength(2);
    expect(() => unpack(archive, allowance)).toThrow("LAB_LIMIT_EXCEEDED");
    expect(() => unpack(archive, { bytes: 1000, files: 1 })).toThrow("LAB_LIMIT_EXCEEDED");
  });

  test.each(["utf16le", "latin1"] as const)("a notebook saved as %s is refused with the remedy", (encoding) => {
    const { notebooks, problems } = readImport([file("a.py", Buffer.from(SOURCE, encoding))]);
    expect(notebooks).toEqual([]);
    expect(problems).toEqual([expect.stringContaining("Save it as UTF-8")]);
  });
});
