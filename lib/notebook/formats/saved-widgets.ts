/** Widgets as Databricks saves them with a notebook, alike in `.ipynb` and `.dbc`. */
import * as z from "zod/mini";
import type { Json } from "@/lib/common/json";
import type { Widget } from "@/lib/sql/session";

const SavedWidgets = z.record(
  z.string(),
  z.object({
    currentValue: z.string(),
    widgetInfo: z.object({
      widgetType: z.enum(["text", "dropdown", "combobox", "multiselect"]),
      label: z.nullish(z.string()),
      options: z.nullish(z.object({ choices: z.nullish(z.array(z.string())) })),
    }),
  }),
);

/** Widgets in a form that we do not know are left for the notebook's own cells to make. */
export function parseWidgets(json: unknown): Widget[] {
  return Object.entries(SavedWidgets.safeParse(json).data ?? {}).map(([name, { currentValue, widgetInfo }]) => ({
    kind: widgetInfo.widgetType,
    name,
    value: currentValue,
    label: widgetInfo.label ?? undefined,
    choices: widgetInfo.options?.choices ?? undefined,
  }));
}

export function printWidgets(widgets: Widget[] = []): Json {
  const entries = widgets.map(({ kind: widgetType, name, value, label = null, choices }): [string, Json] => {
    const options: Json = choices ? { widgetType, choices } : { widgetType };
    const widgetInfo = { widgetType, name, label, defaultValue: value, options };
    return [name, { currentValue: value, nuid: crypto.randomUUID(), widgetInfo }];
  });
  return Object.fromEntries(entries);
}
