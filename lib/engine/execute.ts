import { rememberCopyInto } from "@/lib/autoloader/picture/copy-history";
import { createStreamingTable, refreshStreamingTable } from "@/lib/autoloader/streaming-table";
import { refreshByPath } from "@/lib/commands/cache";
import { executeStatement } from "@/lib/commands/execute";
import type { Context } from "@/lib/session/context";
import type { Relation } from "@/lib/sql/plan/relation";
import type { Statement } from "@/lib/sql/plan/statement";

/** Runs a command, or gives a query back as it is. Undefined means that there are no rows to show. */
export async function execute(context: Context, statement: Statement): Promise<Relation | undefined> {
  const result = await executeStatement(context, statement, { createStreamingTable, refreshStreamingTable });
  if (statement.kind === "copyInto") await rememberCopyInto(context, statement);
  if (statement.kind === "write" && "path" in statement.target) await refreshByPath(context, statement.target);
  return result;
}
