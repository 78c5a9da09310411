import { clearCache } from "@/lib/commands/cache";
import { createWidget, removeWidget, requireWidget } from "@/lib/commands/widgets";
import type { Relation } from "@/lib/sql/plan/relation";
import { lookUp, newSession, type Compute, type Widget } from "@/lib/sql/session";
import type { EngineContext } from "../engine";

function announceWidgets({ engine, emit }: EngineContext): void {
  emit({ kind: "widgets", widgets: engine.sessions[0].widgets });
}

export const sessionRequests = {
  setCompute({ engine }: EngineContext, { compute }: { compute: Compute }): void {
    for (const session of engine.sessions) session.compute = compute;
  },

  /** Forgets settings, temporary views and the current schema. Widgets belong to the notebook and stay. */
  resetSession(context: EngineContext): void {
    const { engine } = context;
    for (const session of engine.sessions) clearCache({ ...context, session });
    const [{ compute, widgets }] = engine.sessions;
    engine.sessions.splice(0, Infinity, { ...newSession(compute), widgets });
  },

  /** `dbutils.notebook.run`: the child shares no state, and `values` fill its widgets. */
  enterChildSession({ engine, session }: EngineContext, { values }: { values: Record<string, string> }): void {
    const widgets = Object.entries(values).map(([name, value]): Widget => ({ kind: "text", name, value }));
    engine.sessions.push({ ...newSession(session.compute), widgets });
  },

  leaveChildSession(context: EngineContext): void {
    const child = context.engine.sessions.length > 1 && context.engine.sessions.pop();
    if (child) clearCache({ ...context, session: child });
    announceWidgets(context);
  },

  temporaryView({ session }: EngineContext, { name }: { name: string }): Relation | null {
    return lookUp(session.temporaryViews, name) ?? null;
  },

  listWidgets: ({ session }: EngineContext): Widget[] => session.widgets,

  createWidget: (context: EngineContext, { widget }: { widget: Widget }): void => createWidget(context, widget),

  removeWidget: (context: EngineContext, { name }: { name: string }): void => removeWidget(context, name),

  widgetValue: (context: EngineContext, { name }: { name: string }): string => requireWidget(context, name).value,

  /** Makes a text widget when there is none of this name, as the arguments of `%run` do. */
  setWidget(context: EngineContext, { name, value }: { name: string; value: string }): void {
    const { widgets } = context.session;
    context.session.widgets = widgets.some((widget) => widget.name === name)
      ? widgets.map((widget) => (widget.name === name ? { ...widget, value } : widget))
      : [...widgets, { kind: "text", name, value }];
    announceWidgets(context);
  },
};
