import { illegalArgument, notSupported } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import { findFunction } from "../../functions/registry";
import { HISTORY_FUNCTION } from "../../parser/grammar/queries";
import type { Expression } from "../../plan/expression";
import { isTableFunction, lookUp } from "../../session";
import { field, isNumeric, LONG } from "../../types/data-type";
import { newColumns, siteOf, type Environment } from "../environment";
import { analysisError, ordinal, quoteExpression, quoteName, quoteType } from "../errors";
import { analyzeEach } from "../expressions/analyze";
import { coerce } from "../expressions/casts";
import { constantOf } from "../expressions/literals";
import { requireArity } from "../expressions/special-forms";
import { findCatalogFunction } from "../expressions/user-functions";
import { EMPTY_SCOPE, type Analyzed } from "../scope";
import { ONE_ROW } from "../typed-plan";
import type { RelationOf } from "./analyze";
import { analyzeExternal, folded } from "./leaves";
import { project } from "./projection";
import { callTableFunction } from "./user-table-functions";

/** The functions whose rows come from the layers above. */
const SOURCE_FUNCTIONS = ["read_files", "cloud_files", "cloud_files_state", "table_changes", HISTORY_FUNCTION];

const MISSING_FUNCTIONS =
  /^(read_\w+|variant_explode(_outer)?|sql_keywords|collations|event_log|list_secrets|vector_search|ai_\w+)$/;

function unknownFunction(name: string): Error {
  const meant = nearMiss(name, [...SOURCE_FUNCTIONS, "range", "explode"]);
  if (!meant && MISSING_FUNCTIONS.test(name)) return notSupported(`the table function \`${name}\``);
  return analysisError(
    "UNRESOLVABLE_TABLE_VALUED_FUNCTION",
    "42883",
    `Could not resolve ${quoteName(name)} to a table-valued function.${meant ? ` Did you mean \`${meant}\`?` : ""}`,
  );
}

export async function analyzeTableFunction(node: RelationOf<"tableFunction">, env: Environment): Promise<Analyzed> {
  const name = node.name.toLowerCase();
  const temporary = lookUp(env.context.session.temporaryFunctions, name);
  if (temporary && isTableFunction(temporary)) return callTableFunction(temporary, node, env);
  if (name === "range") return analyzeRange(node, env);
  if (findFunction(name)?.family === "generator") {
    const { plan, scope } = await project({ plan: ONE_ROW, scope: EMPTY_SCOPE }, [{ ...node, kind: "call" }], env);
    return { plan, scope: { columns: scope.columns } };
  }
  if (!SOURCE_FUNCTIONS.includes(name)) {
    const stored = await findCatalogFunction(node.name, siteOf(env));
    if (!stored) throw unknownFunction(name);
    return callTableFunction(stored, node, env);
  }
  const fold = async (arg: Expression): Promise<Expression> => (arg.kind === "scalarSubquery" ? arg : folded(arg, env));
  const args = await Promise.all(node.args.map(fold));
  const named = await Promise.all(
    Object.entries(node.namedArgs).map(async ([key, arg]) => [key, await fold(arg)] as const),
  );
  return analyzeExternal({ ...node, args, namedArgs: Object.fromEntries(named) }, env);
}

async function analyzeRange(node: RelationOf<"tableFunction">, env: Environment): Promise<Analyzed> {
  if (Object.keys(node.namedArgs).length > 0) throw notSupported("named arguments of range");
  requireArity({ kind: "call", name: "range", args: node.args }, 1, 4);
  const numbers = (await analyzeEach(node.args, siteOf(env))).map((arg, i) => {
    const isNumber = isNumeric(arg.type) || arg.type.kind === "string";
    const value =
      arg.kind === "literal" && typeof arg.value === "number" && arg.type.kind === "int"
        ? BigInt(arg.value)
        : isNumber
          ? constantOf(coerce(arg, LONG, env), env)
          : null;
    if (typeof value === "bigint") return value;
    throw analysisError(
      value === undefined ? "NON_FOLDABLE_ARGUMENT" : "UNEXPECTED_INPUT_TYPE",
      "42K09",
      `The ${ordinal(i)} parameter of function \`range\` requires a constant of the "BIGINT" type, however ${quoteExpression(arg)} has the type ${quoteType(arg.type)}.`,
    );
  });
  const [start, end, step = 1n, partitions = 1n] = numbers.length === 1 ? [0n, numbers[0]] : numbers;
  if (step === 0n)
    throw analysisError(
      "FAILED_FUNCTION_CALL",
      "38000",
      "Failed preparing of the function `range` for call: its step cannot be 0.",
    );
  if (partitions < 1n) throw illegalArgument("Positive number of partitions required");
  if (partitions > 1n) env.tally.splitBy = "a range of several partitions";
  const columns = newColumns([field("id", LONG, false)], env);
  return { plan: { kind: "range", start, end, step, id: columns[0].id }, scope: { columns } };
}
