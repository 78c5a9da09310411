import type { FunctionDefinition } from "../../functions/definition";
import type { Site } from "../environment";
import { analysisError, quoteExpression, quoteName, unsupportedFeature } from "../errors";
import { idsOf, type Attribute } from "../scope";
import { findKind, type ColumnId, type Typed } from "../typed";
import { analyzeOperand, type ExpressionOf } from "./analyze";
import { argumentOf } from "./apply";

const PARAMETER_LABEL = "namedlambdavariable()";

export async function analyzeLambda(
  node: ExpressionOf<"lambda">,
  definition: FunctionDefinition,
  earlier: Typed[],
  site: Site,
): Promise<Typed> {
  const { env } = site;
  const names = node.parameters;
  if (new Set(names.map((name) => name.toLowerCase())).size < names.length) {
    throw invalidLambda(
      "DUPLICATE_ARG_NAMES",
      `The lambda function has duplicate arguments ${names.map(quoteName).join(", ")}.`,
    );
  }
  const before = earlier.map((arg) => argumentOf(arg, env));
  const fields = definition.lambdaParameters?.(earlier.length, before, names.length) ?? [];
  if (fields.length !== names.length) {
    throw invalidLambda(
      "NUM_ARGS_MISMATCH",
      `A higher order function expects ${fields.length} arguments, but got ${names.length}.`,
    );
  }
  const lambdas = site.lambdas ?? [];
  const columns = fields.map(({ type, nullable }, i): Attribute => {
    const id = env.newId();
    const place = `${lambdas.length}.${i}`;
    const value: Typed = { kind: "parameter", id, place, type, nullable, label: PARAMETER_LABEL, children: [] };
    return { id, name: names[i], type, nullable, value };
  });
  const body = await analyzeOperand(node.body, { ...site, lambdas: [{ columns }, ...lambdas] });
  requirePlainBody(body);
  return lambdaOf(idsOf(columns), body);
}

export function lambdaOf(parameters: ColumnId[], body: Typed): Typed {
  const label = `lambdafunction(${[body.label, ...parameters.map(() => PARAMETER_LABEL)].join(", ")})`;
  return { kind: "lambda", parameters, type: body.type, nullable: body.nullable, label, children: [body] };
}

function invalidLambda(subclass: string, reason: string): Error {
  return analysisError(`INVALID_LAMBDA_FUNCTION_CALL.${subclass}`, "42K0D", `Invalid lambda function call. ${reason}`);
}

function requirePlainBody(body: Typed): void {
  const udf = findKind(body, "pythonUdf");
  if (udf) {
    throw unsupportedFeature(
      "LAMBDA_FUNCTION_WITH_PYTHON_UDF",
      `Lambda function with Python UDF ${quoteExpression(udf)} in a higher order function.`,
    );
  }
  if (findKind(body, "subquery")) {
    throw analysisError(
      "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION",
      "0A000",
      "Unsupported subquery expression: Subquery expressions are not supported within higher-order functions.",
    );
  }
}
