/** Files as people save them: a note names the cause, and the option that it names reads the file properly. */
import { gzipSync, zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { encodeText } from "@/lib/common/text";
import { fileLab, type Contents, type FileLab } from "@/lib/testing/files";

let lab: FileLab;
beforeAll(async () => {
  lab = await fileLab();
});

const CSV = "id,name,day,price\n1,Café,2024-01-25,12.50\n2,Tea,2024-02-03,3.00\n";
const RECORDS = [
  { id: 1, name: "Café", day: "2024-01-25", price: 12.5 },
  { id: 2, name: "Tea", day: "2024-02-03", price: 3 },
];
const JSON_LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join("");
const DECLARED = { schema: "id INT, name STRING, day DATE, price DECIMAL(6,2)", rescuedDataColumn: "r" };
const ROWS = [
  { id: 1, name: "Café", day: 19747, price: "12.50", r: null },
  { id: 2, name: "Tea", day: 19756, price: "3.00", r: null },
];

const bytes = (text: string, encoding: BufferEncoding) => new Uint8Array(Buffer.from(text, encoding));
const utf16 = (text: string) => bytes(`\uFEFF${text}`, "utf16le");
const read = (name: string, contents: Contents, options = {}) =>
  lab.read({ [name]: contents }, { ...DECLARED, ...(name.includes(".csv") && { header: true }), ...options });
const noteText = () => lab.notes.map(({ text }) => text).join("\n");

test.each<[string, Contents]>([
  ["a.csv", CSV],
  ["bom.csv", `\uFEFF${CSV}`],
  ["crlf.csv", CSV.replaceAll("\n", "\r\n")],
  ["cr.csv", CSV.replaceAll("\n", "\r")],
  ["blank-lines.csv", `\n${CSV.replaceAll("\n", "\n\n")}  \n`],
  ["quoted.csv", CSV.replace(/[^,\n]+/g, '"$&"')],
  ["März [final] (2) 100%'s.csv", CSV.trimEnd()],
  ["a.csv.gz", gzipSync(encodeText(CSV))],
  ["a.json", JSON_LINES],
  ["bom-crlf.json", `\uFEFF${JSON_LINES.replaceAll("\n", "\r\n\r\n")}`],
  ["array.json", JSON.stringify(RECORDS)],
])("%s simply works, with no note", async (name, contents) => {
  expect(await read(name, contents)).toEqual(ROWS);
  expect(lab.notes).toEqual([]);
  await lab.read({ [name]: contents });
  expect(lab.notes).toEqual([]);
});

test.each<[string, Contents, Record<string, string>]>([
  ["semicolons.csv", CSV.replaceAll(",", ";"), { sep: ";" }],
  ["tabs.csv", CSV.replaceAll(",", "\t"), { sep: "\\t" }],
  ["title.csv", `Orders for January\n\n${CSV}`, { skipRows: "2" }],
  ["padded-title.csv", `Orders,,,\n,,,\n${CSV}`, { skipRows: "2" }],
  ["title-and-semicolons.csv", `sep=;\n${CSV.replaceAll(",", ";")}`, { sep: ";", skipRows: "1" }],
  ["decimal-commas.csv", CSV.replace(/(\d+)\.(\d+)/g, '"$1,$2"'), { locale: "de-DE" }],
  ["day-first.csv", CSV.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3/$2/$1"), { dateFormat: "d/M/yyyy" }],
  ["month-first.csv", CSV.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$2/$3/$1"), { dateFormat: "M/d/yyyy" }],
  ["dotted.json", JSON_LINES.replace(/(\d{4})-(\d\d)-(\d\d)/g, "$3.$2.$1"), { dateFormat: "d.M.yyyy" }],
  ["windows.csv", bytes(CSV, "latin1"), { encoding: "windows-1252" }],
  ["windows.json", bytes(JSON_LINES, "latin1"), { encoding: "windows-1252", lineSep: "\n" }],
  ["unicode.csv", utf16(CSV), { encoding: "UTF-16", multiLine: "true" }],
  ["unicode.json", utf16(JSON_LINES), { mode: "DROPMALFORMED" }],
  ["unicode-document.json", utf16(JSON.stringify(RECORDS, null, 1)), { multiLine: "true" }],
  ["capitals.csv", CSV.replace("id,name", "ID,Name"), { readerCaseSensitive: "false" }],
  ["capitals.json", JSON_LINES.replaceAll("name", "Name"), { readerCaseSensitive: "false" }],
  ["spaces.csv", CSV.replaceAll(",", ", "), { ignoreLeadingWhiteSpace: "true" }],
  ["pretty.json", JSON.stringify(RECORDS, null, 2), { multiLine: "true" }],
  ["comments.json", `// orders\n${JSON_LINES}`, { allowComments: "true" }],
  ["bare-names.json", JSON_LINES.replace(/"(\w+)":/g, "$1:"), { allowUnquotedFieldNames: "true" }],
])("%s is misread with a note, and read properly with its option", async (name, contents, options) => {
  expect(await read(name, contents)).not.toEqual(ROWS);
  for (const [option, value] of Object.entries(options)) {
    expect(noteText()).toContain(`\`${option}\``);
    if (option !== "lineSep") expect(noteText()).toContain(`\`${value}\``);
  }
  expect(await read(name, contents, options)).toEqual(ROWS);
  expect(lab.notes).toEqual([]);
});

test.each<[string, Contents, string]>([
  ["semicolons.csv", "id;price\n1;12,50\n2;3,00\n", "csv-separator"],
  ["title.csv", `Orders\n${CSV}`, "csv-title"],
  ["decimal-commas.csv", 'id,price\n1,"12,50"\n', "decimal-comma"],
  ["day-first.csv", "id,day\n1,25/01/2024\n", "date-format"],
  ["null-words.csv", "id,n\n1,2\n2,N/A\n", "null-word"],
  ["currency.csv", "id,price\n1,$2.50\n", "decorated-number"],
  ["total.csv", "id,n\n1,2\nTotal,2\n", "inferred-as-string"],
  ["units.csv", "weight,price\nkg,EUR\n1,2\n3,4\n", "csv-second-header"],
  ["formatted-rows.csv", "id,n\r\n1,2\r\n,\r\n", "csv-empty-rows"],
  ["doubled.csv", 'id,size\n1,"5"" disk"\n', "csv-doubled-quotes"],
  ["line-break.csv", 'id,note\n1,"a\nb"\n', "csv-open-quote"],
  ["ragged.csv", "id,price\n1,12,50\n2,3\n", "csv-ragged"],
  ["unicode.csv", utf16(CSV), "file-encoding"],
  ["workbook.csv", zipSync({ "xl/workbook.xml": encodeText("<workbook/>") }), "file-kind"],
  ["really-json.csv", JSON_LINES, "file-kind"],
  ["really-csv.json", CSV, "json-layout"],
  ["pretty.json", JSON.stringify(RECORDS[0], null, 2), "json-layout"],
  ["last-comma.json", '[{"a":1},]', "json-layout"],
  ["python.json", "{'a': None}", "json-layout"],
  ["run-together.json", JSON_LINES.replaceAll("\n", ""), "json-rest"],
  ["cut-short.json", JSON_LINES.slice(0, -9), "json-broken"],
])("%s does not pass inference in silence", async (name, contents, note) => {
  await lab.read({ [name]: contents }).catch(() => undefined);
  expect(lab.noteIds()).toContain(note);
});

// The rows that Spark 4.1 gives for the same bytes.
test.each<[string, Contents, object, unknown[][]]>([
  ["a.csv", utf16("a,b\r\n1,é\r\n"), {}, [["\x001\0", "\0�\0"]]],
  [
    "a.csv",
    utf16("a,b\n1,é\n"),
    { encoding: "UTF-16" },
    [
      ["1", "é�"],
      ["�", null],
    ],
  ],
  ["a.csv", bytes("a,b\ncafé x,ñé\n", "latin1"), {}, [["caf� x", "��"]]],
  [
    "a.json",
    bytes('{"a":"café x"}\n{"a":"ok"}\n', "latin1"),
    {},
    [
      [null, null],
      ["ok", null],
    ],
  ],
  [
    "a.json",
    utf16('{"a":"é"}\n{"a":"x"}\n'),
    {},
    [
      ["é", null],
      ["x", null],
      [null, null],
    ],
  ],
])("%s in the wrong encoding is garbled as in Spark (%#)", async (name, contents, options, expected) => {
  const rows = await lab.read({ [name]: contents }, { schema: "a STRING, b STRING", header: true, ...options });
  expect(rows.map(Object.values)).toEqual(expected);
});

test.each([
  ['id,note,n\n1,"a\nb, c\nd, e\nf, g\nh, i",2\n', { multiLine: true }],
  ["a,\nb,c\nd,e\n", { header: false }],
  ["id,tags\n1,a;b;c\n2,d|e\n", {}],
  ["id,version,phone\nA1,1.2.3,555 1234\n", {}],
])("%j only looks odd, and gets no note", async (text, options) => {
  await lab.read({ "a.csv": text }, options);
  expect(lab.notes).toEqual([]);
});

test("a spreadsheet's day number is a year to Spark", async () => {
  await lab.read({ "a.csv": "45316\n" }, { schema: "day DATE" });
  expect(lab.noteIds()).toEqual(["date-as-number"]);
});

test("doubled quotes and line breaks read properly with their options", async () => {
  const rows = await lab.read({ "a.csv": 's\r\n"5"" disk,\r\nnew"\r\n' }, { escape: '"', multiLine: true });
  expect(rows).toEqual([{ s: '5" disk,\nnew', _rescued_data: null }]);
  expect(lab.notes).toEqual([]);
});

test("with multiLine, a second kind of line ending is data, and is noted", async () => {
  const rows = await lab.read({ "a.csv": "s\nx\r\n" }, { multiLine: true });
  expect(rows).toEqual([{ s: "x\r", _rescued_data: null }]);
  expect(lab.noteIds()).toEqual(["csv-mixed-line-endings"]);
});

test.each([
  ["id,n\n1,two\n", { header: true }, "values-became-null"],
  ["n,id\n1,2\n", { header: true }, "csv-by-position"],
  ["id,n\n1,2\n", {}, "header-as-row"],
  ["1,2\n", { heder: true }, "option-ignored:heder"],
])("without rescue, %j is noted", async (text, options, note) => {
  await lab.read({ "a.csv": text }, { schema: "id INT, n INT", ...options });
  expect(lab.noteIds()).toEqual([note]);
});
