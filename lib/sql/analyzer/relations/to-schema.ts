/** `df.to(schema)`: columns and fields bind by name, and are cast as they are when stored. */
import { canCast } from "../../functions/cast/cast";
import { resolveSchemaSpec } from "../../parser/parse";
import { sameName, sameType, type DataType, type Field } from "../../types/data-type";
import type { Environment } from "../environment";
import { analysisError, quoteName, quoteType, unresolvedColumn } from "../errors";
import { writtenCast } from "../expressions/casts";
import { fieldsOf, mapElements, rebuildStruct } from "../expressions/fields";
import { literal } from "../expressions/literals";
import { referTo, type Analyzed } from "../scope";
import type { Typed } from "../typed";
import type { RelationOf } from "./analyze";
import { itemOf, named, outputName, projectItems } from "./projection";

export function analyzeToSchema(node: RelationOf<"toSchema">, input: Analyzed, env: Environment): Analyzed {
  const columns = input.scope.columns.map((column) => referTo(column));
  const values = resolveSchemaSpec(node.schema).fields.map((field) => conform(columns, field, [], env));
  return projectItems(
    input,
    values.map((value) => itemOf(value, env)),
    env,
  );
}

function conform(candidates: Typed[], target: Field, parents: string[], env: Environment): Typed {
  const path = [...parents, target.name];
  const found = candidates.filter((candidate) => sameName(outputName(candidate), target.name));
  if (found.length > 1) {
    throw analysisError(
      "AMBIGUOUS_COLUMN_OR_FIELD",
      "42702",
      `Column or field ${quoteName(path)} is ambiguous and has ${found.length} matches.`,
    );
  }
  if (found.length === 0) {
    if (target.nullable) return named(literal(null, target.type), target.name, target.metadata);
    throw unresolvedColumn(
      path,
      candidates.map((candidate) => [outputName(candidate)]),
    );
  }
  const [value] = found;
  if (value.nullable && !target.nullable && parents.length === 0) {
    throw analysisError(
      "NULLABLE_COLUMN_OR_FIELD",
      "42000",
      `Column or field ${quoteName(path)} is nullable while it's required to be non-nullable.`,
    );
  }
  return named(converted(value, target.type, path, env), target.name, { ...value.metadata, ...target.metadata });
}

function converted(value: Typed, type: DataType, path: string[], env: Environment): Typed {
  if (value.type.kind === "struct" && type.kind === "struct") {
    const fields = type.fields.map((field) => conform(fieldsOf(value), field, path, env));
    return rebuildStruct(value, fields, env);
  }
  if (sameType(value.type, type)) return { ...value, type };
  if (value.type.kind === "array" && type.kind === "array") {
    return mapElements(value, (element) => converted(element, type.element, path, env), env);
  }
  if (canCast(value.type, type, "assignment")) return writtenCast(value, type, "ansi");
  throw analysisError(
    "INVALID_COLUMN_OR_FIELD_DATA_TYPE",
    "42000",
    `Column or field ${quoteName(path)} is of type ${quoteType(value.type)} while it's required to be ${quoteType(type)}.`,
  );
}
