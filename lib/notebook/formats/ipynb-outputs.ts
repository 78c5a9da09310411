/** Outputs as nbformat 4 stores them. Every rich output has `text/plain` beside it. */
import * as z from "zod/mini";
import type { Json } from "@/lib/common/json";
import type { Output } from "@/lib/kernel/output";
import { showText } from "@/lib/sql/show";
import type { TableData } from "@/lib/sql/table-data";
import { fromSparkJson, toSparkJson } from "@/lib/sql/types/spark-json";
import { fromWire } from "@/lib/sql/values/wire";
import { tableToCsv } from "../tables/csv";

/** Carries a grid with its types, so that it comes back as a grid. */
const TABLE_TYPE = "application/vnd.bronze-lab.table+json";

export const Lines = z.pipe(
  z.union([z.string(), z.array(z.string())]),
  z.transform((text) => (typeof text === "string" ? text : text.join(""))),
);

export const toLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const StoredOutput = z.union([
  z.object({ output_type: z.literal("stream"), name: z.enum(["stdout", "stderr"]), text: Lines }),
  z.object({ output_type: z.literal("error"), ename: z.string(), evalue: z.string(), traceback: z.array(z.string()) }),
  z.object({
    output_type: z.enum(["execute_result", "display_data"]),
    data: z.object({
      [TABLE_TYPE]: z.optional(z.unknown()),
      "text/html": z.optional(Lines),
      "image/png": z.optional(Lines),
      "text/plain": z.optional(Lines),
    }),
  }),
]);

const StoredTable = z.object({ schema: z.json(), rows: z.array(z.array(z.json())), isTruncated: z.boolean() });

export function printOutput(output: Output): Json[] {
  switch (output.kind) {
    case "text":
      return [{ output_type: "stream", name: output.stream, text: toLines(output.text) }];
    case "note":
      return [{ output_type: "stream", name: "stderr", text: toLines(`Note: ${output.note.text}\n`) }];
    case "result":
      return [
        {
          output_type: "execute_result",
          execution_count: 0,
          metadata: {},
          data: { "text/plain": toLines(output.text) },
        },
      ];
    case "error":
      return [{ output_type: "error", ename: output.name, evalue: output.message, traceback: output.traceback }];
    case "html":
      return [displayData({ "text/html": toLines(output.html), "text/plain": toLines(output.html) })];
    case "table":
      return [printTable(output.table)];
    case "stream":
      return output.stream.table ? [printTable(output.stream.table)] : [];
  }
}

const displayData = (data: Json): Json => ({ output_type: "display_data", metadata: {}, data });

function printTable({ schema, rows, isTruncated }: TableData): Json {
  const values = rows.map((row) => row.map((value, column) => fromWire(value, schema.fields[column].type)));
  const text = showText(schema, values, { count: rows.length, truncate: 0, vertical: false });
  return displayData({
    "text/plain": toLines(isTruncated ? `${text}only showing top ${rows.length} rows\n` : text),
    [TABLE_TYPE]: { schema: toSparkJson(schema), rows, isTruncated },
  });
}

/** An output that we cannot show is left out: running the cell makes a new one. */
export function parseOutput(json: unknown): Output[] {
  const { data: stored } = StoredOutput.safeParse(json);
  if (!stored) return [];
  if (stored.output_type === "stream") return [{ kind: "text", stream: stored.name, text: stored.text }];
  if (stored.output_type === "error") {
    return [{ kind: "error", name: stored.ename, message: stored.evalue, traceback: stored.traceback }];
  }
  const { "text/html": html, "image/png": image, "text/plain": text } = stored.data;
  const table = parseTable(stored.data[TABLE_TYPE]);
  if (table) return [{ kind: "table", table }];
  if (html) return [{ kind: "html", html }];
  if (image) return [{ kind: "html", html: `<img alt="Saved figure" src="data:image/png;base64,${image.trim()}">` }];
  return text ? [{ kind: "result", text }] : [];
}

function parseTable(json: unknown): TableData | undefined {
  try {
    const { rows, isTruncated, ...stored } = StoredTable.parse(json);
    const schema = fromSparkJson(stored.schema);
    if (schema.kind !== "struct" || rows.some((row) => row.length !== schema.fields.length)) return undefined;
    const table = { schema, rows, isTruncated };
    // Printing every value proves that each fits its column.
    tableToCsv(table);
    printTable(table);
    return table;
  } catch {
    return undefined;
  }
}
