/** The older spellings of pipeline SQL, `cloud_files(…)` and `LIVE.name`, turned into today's. */
import { exists } from "@/lib/catalog/listing";
import { notSupported } from "@/lib/common/errors";
import type { Context } from "@/lib/session/context";
import { lit } from "@/lib/sql/plan/build";
import type { Expression } from "@/lib/sql/plan/expression";
import type { Relation, TableFunctionRelation } from "@/lib/sql/plan/relation";

export function modernized({ files, session }: Context, query: Relation): Relation {
  const hasLiveSchema = exists(files, "schemas", [session.catalog, "live"]);
  return JSON.parse(JSON.stringify(query), (_, node: Relation | null) => {
    if (node?.kind === "tableFunction" && node.name.toLowerCase() === "cloud_files") return asReadFiles(node);
    const isLive =
      node?.kind === "table" && Array.isArray(node.name) && node.name.length === 2 && /^live$/i.test(node.name[0]);
    return isLive && !hasLiveSchema ? { ...node, name: node.name.slice(1) } : node;
  }) as Relation;
}

/** `cloud_files(path, format, map(key, value…))` has Auto Loader's defaults rather than those of `read_files`. */
function asReadFiles(relation: TableFunctionRelation): TableFunctionRelation {
  const [path, format, options = { kind: "call", name: "map", args: [] }] = relation.args;
  const refusal = () =>
    notSupported("this form of cloud_files", "Write cloud_files(path, format, map('key', 'value'…)).");
  if (!format || options.kind !== "call" || options.name !== "map") throw refusal();
  const namedArgs: Record<string, Expression> = { format, inferColumnTypes: lit(false), useStrictGlobber: lit(false) };
  for (let i = 0; i < options.args.length; i += 2) {
    const [key, value] = options.args.slice(i);
    if (key.kind !== "literal" || !value) throw refusal();
    namedArgs[String(key.value)] = value;
  }
  return { ...relation, name: "read_files", args: [path], namedArgs, isStreaming: true };
}
