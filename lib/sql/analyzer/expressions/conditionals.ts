import { widerTypeOf } from "../../types/coercion";
import type { Environment, Site } from "../environment";
import { quoteType, typeMismatch, unexpectedInput } from "../errors";
import type { Typed } from "../typed";
import { analyzeOperand, type ExpressionOf } from "./analyze";
import { applyFunction } from "./apply";
import { coerce } from "./casts";

export interface Branch {
  when: Typed;
  then: Typed;
}

export async function analyzeCase(node: ExpressionOf<"case">, site: Site): Promise<Typed> {
  const operand = node.operand && (await analyzeOperand(node.operand, site));
  const branches: Branch[] = [];
  for (const branch of node.branches) {
    const test = await analyzeOperand(branch.when, site);
    const when = operand ? applyFunction("=", [operand, test], site.env) : test;
    branches.push({ when, then: await analyzeOperand(branch.then, site) });
  }
  return caseOf(branches, node.otherwise && (await analyzeOperand(node.otherwise, site)), site.env);
}

export function caseOf(branches: Branch[], otherwise: Typed | undefined, env: Environment): Typed {
  const arms = branches.map(({ when, then }) => ` WHEN ${when.label} THEN ${then.label}`).join("");
  const label = `CASE${arms}${otherwise ? ` ELSE ${otherwise.label}` : ""} END`;
  const values = [...branches.map(({ then }) => then), ...(otherwise ? [otherwise] : [])];
  const types = values.map(({ type }) => type);
  const type = widerTypeOf(types, env.ansi);
  if (!type) {
    const found = types.map(quoteType).join(", ");
    throw typeMismatch(
      "DATA_DIFF_TYPES",
      label,
      `Input to \`casewhen\` should all be the same type, but it's [${found}].`,
    );
  }
  const results = values.map((value) => coerce(value, type, env));
  const children = branches.flatMap(({ when }, i) => {
    if (when.type.kind !== "boolean") throw unexpectedInput(label, i, "BOOLEAN", when);
    return [when, results[i]];
  });
  if (otherwise) children.push(results[branches.length]);
  const certain = branches.findIndex(({ when }) => when.kind === "literal" && when.value === true);
  const reachable = certain < 0 ? results : results.slice(0, certain + 1);
  const nullable = reachable.some((value) => value.nullable) || (certain < 0 && !otherwise);
  return { kind: "case", type, nullable, label, children };
}
