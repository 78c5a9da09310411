import { sparkError } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze, collect } from "@/lib/sql/query";
import type { Widget } from "@/lib/sql/session";
import { valueToText } from "@/lib/sql/values/text";

const MOST_CHOICES = 1024;

/** `widget.value` is the default, which a widget that exists does not go back to. */
export function createWidget(context: Context, widget: Widget): void {
  const { kind, name, value, choices = [] } = widget;
  const isClosed = kind === "dropdown" || kind === "multiselect";
  const isChoice = (text: string): boolean =>
    choices.includes(text) || (kind === "multiselect" && text.split(",").every((each) => choices.includes(each)));
  if (isClosed && !isChoice(value)) {
    const text = `Selection sequence must include ${value}: the default value of ${name} is not one of its choices.`;
    throw sparkError("DefaultValueNotInChoicesList", text, { exception: "ExecutionError" });
  }
  const { widgets } = context.session;
  const earlier = widgets.find((each) => each.name === name);
  const next = earlier && (!isClosed || isChoice(earlier.value)) ? { ...widget, value: earlier.value } : widget;
  showWidgets(context, earlier ? widgets.map((each) => (each === earlier ? next : each)) : [...widgets, next]);
}

export function requireWidget({ session }: Context, name: string): Widget {
  const widget = session.widgets.find((each) => each.name === name);
  if (widget) return widget;
  throw sparkError("InputWidgetNotDefined", `No input widget named ${name} is defined`, {
    exception: "ExecutionError",
  });
}

export function removeWidget(context: Context, name: string): void {
  const removed = requireWidget(context, name);
  const others = context.session.widgets.filter((each) => each !== removed);
  showWidgets(context, others);
}

function showWidgets({ session, emit }: Context, widgets: Widget[]): void {
  session.widgets = widgets;
  emit({ kind: "widgets", widgets });
}

export async function createSqlWidget(
  context: Context,
  { widget: kind, name, value, choices }: StatementOf<"createWidget">,
): Promise<void> {
  if (!choices) return createWidget(context, { kind, name, value });
  const query = await analyze(context, choices);
  const rows = await collect(context, query, MOST_CHOICES);
  const texts = rows.map(([choice]) => valueToText(choice, query.schema.fields[0].type, "cast"));
  createWidget(context, { kind, name, value, choices: texts });
}
