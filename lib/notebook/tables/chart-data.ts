import type { TableData } from "@/lib/sql/table-data";
import { isNumeric } from "@/lib/sql/types/data-type";
import { displayText } from "./value-text";

/** Which columns a chart draws, by position. */
export interface ChartColumns {
  x: number;
  y: number[];
}

export interface ChartData {
  labels: string[];
  series: { name: string; values: (number | null)[] }[];
}

export function numericColumns({ schema }: TableData): number[] {
  return schema.fields.flatMap(({ type }, index) => (isNumeric(type) ? [index] : []));
}

/** The first column along the bottom, and the numbers after it as series. */
export function defaultChartColumns(table: TableData): ChartColumns {
  const numeric = numericColumns(table);
  const others = numeric.filter((index) => index !== 0);
  return { x: 0, y: (others.length > 0 ? others : numeric).slice(0, 4) };
}

/** One point for each row. Nothing is added up, so the chart shows what the grid shows. */
export function chartData({ schema: { fields }, rows }: TableData, { x, y }: ChartColumns): ChartData {
  return {
    labels: rows.map((row) => displayText(row[x], fields[x].type)),
    series: y.map((column) => ({
      name: fields[column].name,
      values: rows.map((row) =>
        row[column] !== null && Number.isFinite(Number(row[column])) ? Number(row[column]) : null,
      ),
    })),
  };
}
