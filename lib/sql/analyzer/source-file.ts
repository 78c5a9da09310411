/** `input_file_name()` needs no column: it sees through views and projections to the scan under them. */
import { notSupported } from "@/lib/common/errors";
import type { Environment } from "./environment";
import { analysisError } from "./errors";
import type { ColumnId, Typed, TypedOf } from "./typed";
import { nodesOf, type Output, type Plan, type PlanOf } from "./typed-plan";

type Property = TypedOf<"fileProperty">;

interface Exposed {
  plan: Plan;
  id: ColumnId;
}

/** `plan` with one more column: the property of each row's file, or its stand-in for rows of no file. */
export function exposeFileProperty(plan: Plan, property: Property, env: Environment): Exposed {
  const within = (output: Output): Output => {
    const exposed = exposeFileProperty(output.plan, property, env);
    return { plan: exposed.plan, columns: [...output.columns, exposed.id] };
  };
  const slot = { id: env.newId(), type: property.type };
  switch (plan.kind) {
    case "scan":
      return { plan, id: metadataField(plan, property) };
    case "commonTable":
      return { plan: { ...plan, table: within(plan.table), output: [...plan.output, slot] }, id: slot.id };
    case "setOperation":
      if (plan.operator !== "UNION ALL") break;
      return { plan: { ...plan, inputs: plan.inputs.map(within), output: [...plan.output, slot] }, id: slot.id };
    case "join": {
      const [side, other] = (["left", "right"] as const).filter((each) => readsFiles(plan[each]));
      if (other) throw severalSources(property);
      if (!side) break;
      throw notSupported(`${property.label} after a join`, "Add it as a column before joining.");
    }
    case "extend":
    case "filter":
    case "generate":
    case "expand":
    case "subquery":
    case "pythonUdf":
    case "rowIds":
    case "observe":
    case "limit": {
      const exposed = exposeFileProperty(plan.input, property, env);
      return { plan: { ...plan, input: exposed.plan }, id: exposed.id };
    }
  }
  // After a shuffle, Spark no longer knows the file either.
  return {
    plan: { kind: "extend", input: plan, definitions: [{ id: slot.id, value: property.children[0] }] },
    id: slot.id,
  };
}

const readsFiles = (plan: Plan): boolean => nodesOf(plan).some(({ kind }) => kind === "scan");

function metadataField({ output, fields }: PlanOf<"scan">, property: Property): ColumnId {
  const found = fields.find(({ column, name }) => output[column].name === "_metadata" && name === property.field);
  if (found) return found.id;
  throw notSupported(`${property.label} on this table`, "Select `_metadata.file_path` while loading the files.");
}

function severalSources({ label }: Typed): Error {
  return analysisError(
    "MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION",
    "42K0E",
    `The expression "${label}" does not support more than one source.`,
  );
}
