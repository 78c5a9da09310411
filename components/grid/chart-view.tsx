"use client";

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type ChartConfiguration,
} from "chart.js";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { tokenColour } from "@/components/shell/theme";
import { useTheme } from "@/components/shell/theme-toggle";
import { chartData, defaultChartColumns, numericColumns, type ChartData } from "@/lib/notebook/tables/chart-data";
import type { TableData } from "@/lib/sql/table-data";
import styles from "./grid.module.css";

Chart.register(BarController, BarElement, LineController, LineElement, PointElement);
Chart.register(CategoryScale, LinearScale, Legend, Tooltip);

type ChartKind = "bar" | "line";

const SERIES_COLOURS = ["--accent", "--info", "--success", "--danger", "--text-muted", "--warning"];
/** Lines differ by more than colour. */
const SERIES_DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3]];

export function ChartView({ table, kind }: { table: TableData; kind: ChartKind }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const [columns, setColumns] = useState(() => defaultChartColumns(table));
  const { fields } = table.schema;
  const xName = fields[columns.x].name;

  useEffect(() => {
    if (!canvas.current) return;
    const chart = new Chart(canvas.current, configure(kind, chartData(table, columns), xName));
    return () => chart.destroy();
  }, [table, kind, columns, xName, theme]);

  function toggleSeries(column: number): void {
    const y = numericColumns(table).filter((each) => columns.y.includes(each) !== (each === column));
    setColumns({ ...columns, y });
  }

  const description = `${kind} chart of ${columns.y.map((column) => fields[column].name).join(", ")} by ${xName}`;
  return (
    <>
      <div className={styles.chartControls}>
        <label>
          X axis{" "}
          <select value={columns.x} onChange={(event) => setColumns({ ...columns, x: Number(event.target.value) })}>
            {fields.map(({ name }, column) => (
              <option key={column} value={column}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {numericColumns(table).map((column) => (
          <label key={column}>
            <input type="checkbox" checked={columns.y.includes(column)} onChange={() => toggleSeries(column)} />
            {fields[column].name}
          </label>
        ))}
      </div>
      <div className={styles.chart}>
        <canvas ref={canvas} role="img" aria-label={description} />
      </div>
    </>
  );
}

function configure(type: ChartKind, { labels, series }: ChartData, xName: string): ChartConfiguration<ChartKind> {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.color = tokenColour("--text-muted");
  const datasets = series.map(({ name, values }, index) => {
    const colour = tokenColour(SERIES_COLOURS[index % SERIES_COLOURS.length]);
    const look =
      type === "bar"
        ? { borderRadius: 3, maxBarThickness: 56 }
        : {
            borderWidth: 2,
            borderDash: SERIES_DASHES[index % SERIES_DASHES.length],
            pointRadius: labels.length > 60 ? 0 : 3,
          };
    return { label: name, data: values, backgroundColor: colour, borderColor: colour, ...look };
  });
  return {
    type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: { position: "bottom", labels: type === "bar" ? { boxWidth: 12, boxHeight: 12 } : { boxHeight: 0 } },
      },
      scales: {
        x: {
          title: { display: true, text: xName },
          grid: { display: false },
          ticks: { sampleSize: 20, maxTicksLimit: 20 },
        },
        y: { beginAtZero: true, grid: { color: tokenColour("--border") } },
      },
    },
  };
}
