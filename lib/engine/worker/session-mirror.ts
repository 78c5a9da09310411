/**
 * The page keeps a copy of the session, to hand to the next engine worker if this one is replaced.
 * A temporary view can hold many rows, so only what changed is sent.
 */
import type { Session } from "@/lib/sql/session";

const BY_NAME = ["temporaryViews", "temporaryFunctions"] as const;
type ByName = (typeof BY_NAME)[number];

export type SessionChange = { rest: Omit<Session, ByName> } | { group: ByName; name: string; value: unknown };

/** Gives a function that says what has changed since it was last called. */
export function watchSession(initial: Session): (session: Session) => SessionChange[] {
  let sentRest = "";
  const sent = { temporaryViews: { ...initial.temporaryViews }, temporaryFunctions: { ...initial.temporaryFunctions } };
  return (session) => {
    const { temporaryViews, temporaryFunctions, ...rest } = session;
    const changes: SessionChange[] = [];
    const restText = JSON.stringify(rest);
    if (restText !== sentRest) changes.push({ rest });
    for (const group of BY_NAME) {
      for (const name of Object.keys({ ...sent[group], ...session[group] })) {
        if (sent[group][name] !== session[group][name]) changes.push({ group, name, value: session[group][name] });
      }
    }
    sentRest = restText;
    Object.assign(sent, { temporaryViews: { ...temporaryViews }, temporaryFunctions: { ...temporaryFunctions } });
    return changes;
  };
}

export function applySessionChanges(session: Session, changes: SessionChange[]): void {
  for (const change of changes) {
    if ("rest" in change) Object.assign(session, change.rest);
    else if (change.value === undefined) Reflect.deleteProperty(session[change.group], change.name);
    else Object.assign(session[change.group], { [change.name]: change.value });
  }
}
