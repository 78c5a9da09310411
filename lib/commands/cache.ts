/** CACHE TABLE and `cache()`. Both mark a plan in the session; the compiler keeps its rows. */
import { temporaryViewKey } from "@/lib/catalog/tables";
import { SparkError } from "@/lib/common/errors";
import { nodesOf } from "@/lib/delta/plans";
import { readsWithin, relistFiles } from "@/lib/files/source";
import type { Context } from "@/lib/session/context";
import { dropCachedRows } from "@/lib/sql/compiler/cache";
import { table } from "@/lib/sql/plan/build";
import type { Name, Relation } from "@/lib/sql/plan/relation";
import type { StatementOf } from "@/lib/sql/plan/statement";
import { analyze, collect, requireBatch } from "@/lib/sql/query";
import { newSeed } from "@/lib/sql/seeds";
import { lookUpTable } from "./inspect/describe";
import { createView } from "./define/views";
import { refuseOnServerless } from "./serverless";

export async function cache(context: Context, statement: StatementOf<"cache">): Promise<void> {
  const { table: name, frame, query, isCached } = statement;
  refuseOnServerless(context, isCached ? "CACHE TABLE" : "UNCACHE TABLE");
  if (frame) return markFrame(context, frame, isCached);
  if (!name) return clearCache(context);
  if (query) await createView(context, { kind: "createView", name, mode: "create", scope: "temporary", query });
  try {
    await markName(context, name, statement);
  } catch (error) {
    const key = query && temporaryViewKey(context, name);
    if (key) dropTemporaryView(context, key);
    const isMissing = error instanceof SparkError && error.condition === "TABLE_OR_VIEW_NOT_FOUND";
    if (!(isMissing && statement.ifExists)) throw error;
  }
}

export function clearCache(context: Context): void {
  for (const frameSeed of Object.keys(context.session.cachedFrames)) uncacheFrame(context, Number(frameSeed));
  context.session.cachedTables = [];
}

async function markName(context: Context, name: Name, { isCached, isLazy }: StatementOf<"cache">): Promise<void> {
  const key = temporaryViewKey(context, name);
  if (!key) return markTable(context, name, isCached);
  const views = context.session.temporaryViews;
  const view = views[key];
  if (!isCached) {
    await markFrame(context, view, false);
    // A view made by SQL has a seed only while it is cached.
    if (view.id === undefined) views[key] = { ...view, frameSeed: undefined };
    return;
  }
  views[key] = { ...view, frameSeed: view.frameSeed ?? newSeed() };
  await markFrame(context, views[key], true);
  try {
    if (!isLazy) await collect(context, await analyze(context, table(name)), 1);
  } catch (error) {
    await markName(context, name, { kind: "cache", isCached: false });
    throw error;
  }
}

/** A table that is dropped and made again is another table. */
async function tableKey(context: Context, given: Name): Promise<string> {
  const { name, entry, snapshot } = await lookUpTable(context, given);
  return snapshot?.id ?? JSON.stringify([name, entry?.createdAt]);
}

/** Delta keeps the rows of its tables anyway, so there is only the mark to keep. */
async function markTable(context: Context, name: Name, isCached: boolean): Promise<void> {
  const key = await tableKey(context, name);
  const others = context.session.cachedTables.filter((each) => each !== key);
  context.session.cachedTables = isCached ? [...others, key] : others;
}

/** `spark.table("v")` and `df.alias("a")` share the cache of the plan that they name. */
function unaliased(frame: Relation): Relation {
  return frame.kind === "alias" && frame.input.frameSeed !== undefined ? unaliased(frame.input) : frame;
}

function wholeTable(frame: Relation): Name | undefined {
  const isWhole = frame.kind === "table" && !frame.asOf && Object.keys(frame.options ?? {}).length === 0;
  return isWhole && !String(frame.name).includes("/") ? frame.name : undefined;
}

async function markFrame(context: Context, given: Relation, isCached: boolean): Promise<void> {
  const frame = unaliased(given);
  if (isCached) requireBatch(await analyze(context, frame));
  const name = wholeTable(frame);
  if (name) return cache(context, { kind: "cache", table: name, isCached, isLazy: true, ifExists: true });
  if (frame.frameSeed === undefined) return;
  if (!isCached) return uncacheFrame(context, frame.frameSeed);
  const reads = [...nodesOf(frame)].filter((node) => node.kind === "read").filter(({ pinned }) => pinned);
  context.session.cachedFrames[frame.frameSeed] = { reads };
}

function uncacheFrame({ db, session }: Context, frameSeed: number): void {
  Reflect.deleteProperty(session.cachedFrames, frameSeed);
  dropCachedRows(db, frameSeed);
}

export async function isCached(context: Context, { relation }: { relation: Relation }): Promise<boolean> {
  const { session } = context;
  const frame = unaliased(relation);
  const name = wholeTable(frame);
  if (!name) return frame.frameSeed !== undefined && frame.frameSeed in session.cachedFrames;
  const key = temporaryViewKey(context, name);
  if (key) return isCached(context, { relation: session.temporaryViews[key] });
  return session.cachedTables.includes(await tableKey(context, name));
}

/** As in Spark, a view's cached rows go with it. */
export function dropTemporaryView(context: Context, key: string): boolean {
  const views = context.session.temporaryViews;
  if (!Object.hasOwn(views, key)) return false;
  const { frameSeed } = views[key];
  if (frameSeed !== undefined) uncacheFrame(context, frameSeed);
  return Reflect.deleteProperty(views, key);
}

/** Has the cached DataFrames that read `path` list their files again, as Spark does after it writes there. */
export async function refreshByPath(context: Context, { path }: { path: string }): Promise<null> {
  const reads = Object.values(context.session.cachedFrames).flatMap((frame) => frame.reads);
  for (const read of reads) if (readsWithin(read, path)) await relistFiles(context, read);
  return null;
}
