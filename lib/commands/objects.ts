/** DROP, COMMENT ON and RENAME, for any kind of object. */
import { isDeltaEntry, putEntry, readEntry, removeEntry, type TableEntry } from "@/lib/catalog/entries";
import { exists } from "@/lib/catalog/listing";
import { fullName, quoted, requireSchema, tableExistsError, tableNotFound } from "@/lib/catalog/names";
import { findEntry, isManaged, openTable, pathOf, temporaryViewKey } from "@/lib/catalog/tables";
import { notSupported, sparkError } from "@/lib/common/errors";
import { commit } from "@/lib/delta/commit";
import { releaseStaleLogs } from "@/lib/delta/log";
import type { Context } from "@/lib/session/context";
import { parseName } from "@/lib/sql/parser/parse";
import type { Name } from "@/lib/sql/plan/relation";
import type { ObjectKind, StatementOf } from "@/lib/sql/plan/statement";
import type { FileChange } from "@/lib/storage/file-store";
import { commentOnContainer, dropContainer, type Container } from "./define/containers";
import { dropFunction } from "./define/functions";
import { dropTemporaryView } from "./cache";

export const isContainer = (kind: ObjectKind): kind is Container => ["catalog", "schema", "volume"].includes(kind);

export async function drop(context: Context, statement: StatementOf<"drop">): Promise<void> {
  const { target, name: given } = statement;
  if (isContainer(target)) return dropContainer(context, target, statement);
  if (target === "function") return dropFunction(context, statement);
  if (pathOf({ table: given }) !== undefined)
    throw notSupported("DROP TABLE of a path", "Remove the folder with dbutils.fs.rm.");
  const temporary = temporaryViewKey(context, given);
  if (temporary) return void dropTemporaryView(context, temporary);

  const name = fullName(context, "tables", given);
  const entry = await readEntry(context.files, "tables", name);
  if (!entry && statement.ifExists) return;
  if (!entry) throw tableNotFound(context, name);
  checkDropMatches(target, entry, name);
  const data: FileChange[] = isDeltaEntry(entry) && isManaged(entry) ? [{ kind: "remove", path: entry.path }] : [];
  await context.files.apply([removeEntry("tables", name), ...data]);
  releaseStaleLogs(context);
}

function checkDropMatches(target: ObjectKind, { kind }: TableEntry, name: string[]): void {
  if (kind === target || (target === "table" && kind !== "view")) return;
  const wordFor = (each: string): string =>
    each === "view" ? "VIEW" : each === "materializedView" ? "MATERIALIZED VIEW" : "TABLE";
  const [asked, found] = [wordFor(target), wordFor(kind)];
  const text = `The operation DROP ${asked} requires a ${asked}. But ${quoted(name)} is a ${found}. Use DROP ${found} instead.`;
  throw sparkError("WRONG_COMMAND_FOR_OBJECT_TYPE", text, { sqlState: "42809" });
}

export async function commentOn(context: Context, statement: StatementOf<"comment">): Promise<void> {
  const { target, name, comment } = statement;
  if (isContainer(target)) return commentOnContainer(context, target, statement);
  if (target === "function") throw notSupported("COMMENT ON FUNCTION");
  const entry = await findEntry(context, name);
  if (entry && !isDeltaEntry(entry)) {
    return context.files.apply([
      putEntry("tables", fullName(context, "tables", name), { ...entry, comment: comment ?? undefined }),
    ]);
  }
  const { log } = await openTable(context, { table: name });
  await commit(context, log, {
    operation: { name: "SET TBLPROPERTIES", parameters: { properties: { comment } } },
    description: comment,
    isBlindAppend: true,
  });
}

export async function rename(context: Context, from: Name, to: Name): Promise<void> {
  const temporary = temporaryViewKey(context, from);
  if (temporary) {
    const { [temporary]: view, ...others } = context.session.temporaryViews;
    if (temporaryViewKey(context, to)) throw tableExistsError(parseName(to));
    context.session.temporaryViews = { ...others, [parseName(to).join(".").toLowerCase()]: view };
    return;
  }
  const [name, next] = [from, to].map((each) => fullName(context, "tables", each));
  const entry = await readEntry(context.files, "tables", name);
  if (!entry) throw tableNotFound(context, from);
  const target = parseName(to).length === 1 ? [...name.slice(0, 2), next[2]] : next;
  requireSchema(context, target);
  if (exists(context.files, "tables", target)) throw tableExistsError(target);
  await context.files.apply([removeEntry("tables", name), putEntry("tables", target, entry)]);
}
