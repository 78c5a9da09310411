import { widerTypeOf, widerTypeWithoutStrings } from "../../types/coercion";
import { field, STRING, type Field } from "../../types/data-type";
import { requireRowValue } from "../checks";
import { newColumns, siteOf, type Environment } from "../environment";
import { analysisError, quoteName, quoteType } from "../errors";
import { applyFunction } from "../expressions/apply";
import { coerce } from "../expressions/casts";
import { literal } from "../expressions/literals";
import { analyzeList } from "../expressions/stars";
import { PlanBuilder } from "../lowering";
import { referTo, type Analyzed } from "../scope";
import { addColumnsOf, type ColumnId, type Typed } from "../typed";
import type { RelationOf } from "./analyze";
import { addItems, itemOf, outputName } from "./projection";

interface Entry {
  label?: string;
  values: Typed[];
}

export async function analyzeUnpivot(
  node: RelationOf<"unpivot">,
  input: Analyzed,
  env: Environment,
): Promise<Analyzed> {
  const site = siteOf(env, input.scope);
  const others = (taken: Typed[]): Typed[] => {
    const used = taken.reduce((ids, value) => addColumnsOf(value, ids), new Set<ColumnId>());
    return input.scope.columns.filter(({ id }) => !used.has(id)).map((column) => referTo(column));
  };
  const writtenIds = node.ids && (await analyzeList(node.ids, site));
  const entries: Entry[] = node.values ? [] : others(writtenIds ?? []).map((value) => ({ values: [value] }));
  for (const { label, columns } of node.values ?? []) {
    const values = await analyzeList(columns, site);
    if (columns.length === 1) entries.push(...values.map((value) => ({ label, values: [value] })));
    else entries.push({ label, values });
  }
  const values = entries.flatMap((entry) => entry.values);
  const ids = writtenIds ?? others(values);
  [...ids, ...values].forEach(requireRowValue);

  const output = newColumns(
    [field(node.nameColumn, STRING, false), ...valueFields(node.valueColumns, entries, env)],
    env,
  );
  const builder = new PlanBuilder(input.plan, env);
  const kept = addItems(
    builder,
    ids.map((value) => itemOf(value, env)),
    env,
  );
  const rows = entries.map((entry) => [
    literal(entry.label ?? entry.values.map(outputName).join("_"), STRING),
    ...entry.values.map((value, i) => builder.lower(coerce(value, output[i + 1].type, env))),
  ]);
  builder.plan = { kind: "expand", input: builder.plan, rows, output };
  if (!node.includeNulls) {
    const first = applyFunction(
      "coalesce",
      output.slice(1).map((column) => referTo(column)),
      env,
    );
    builder.filter(applyFunction("isnotnull", [first], env));
  }
  return { plan: builder.plan, scope: { columns: [...kept, ...output] } };
}

function valueFields(names: string[], entries: Entry[], env: Environment): Field[] {
  if (entries.length === 0) {
    throw analysisError(
      "UNPIVOT_REQUIRES_VALUE_COLUMNS",
      "42K0A",
      "At least one value column needs to be specified for UNPIVOT, all columns specified as ids.",
    );
  }
  if (entries.some(({ values }) => values.length !== names.length)) {
    throw analysisError(
      "UNPIVOT_VALUE_SIZE_MISMATCH",
      "428C4",
      `All unpivot value columns must have the same size as there are value column names (${names.length}).`,
    );
  }
  return names.map((name, i) => {
    const values = entries.map((entry) => entry.values[i]);
    const type = widerTypeOf(
      values.map((value) => value.type),
      env.ansi,
      widerTypeWithoutStrings,
    );
    if (type)
      return field(
        name,
        type,
        values.some((value) => value.nullable),
      );
    const found = values.map((value) => `${quoteType(value.type)} (${quoteName(outputName(value))})`).join(", ");
    throw analysisError(
      "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
      "42K09",
      `Unpivot value columns must share a least common type, some types do not: [${found}].`,
    );
  });
}
