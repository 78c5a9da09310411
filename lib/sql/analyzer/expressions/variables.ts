/** The variables of DECLARE, which a name means when no column has it. */
import { lookUp, type SqlVariable } from "../../session";
import { sameName, type DataType } from "../../types/data-type";
import { sqlTypeName } from "../../types/text";
import type { Value } from "../../values/value";
import { fromWire } from "../../values/wire";
import type { Environment } from "../environment";
import type { Typed } from "../typed";
import { extractField } from "./fields";
import { literal } from "./literals";

const NAMESPACE = ["system", "session"];

/** The key of `x`, `session.x` or `system.session.x`. */
export function variableKey(parts: string[]): string | undefined {
  const skipped = NAMESPACE.length - (parts.length - 1);
  const isInside = skipped >= 0 && parts.slice(0, -1).every((part, i) => sameName(part, NAMESPACE[skipped + i]));
  return isInside ? parts[parts.length - 1].toLowerCase() : undefined;
}

export function findVariable(parts: string[], env: Environment): Typed | undefined {
  for (let length = parts.length; length > 0; length--) {
    const key = variableKey(parts.slice(0, length));
    const variable = key === undefined ? undefined : lookUp(env.variables, key);
    if (key === undefined || !variable) continue;
    const fields = parts.slice(length);
    const value = fields.reduce((parent, name) => extractField(parent, name, env), read(key, variable, env));
    return { ...value, name: parts[parts.length - 1] };
  }
  return undefined;
}

function read(key: string, { type, value: wire }: SqlVariable, env: Environment): Typed {
  env.views.push({ kind: "values", rows: [[{ kind: "literal", type, value: wire }]] });
  const value = fromWire(wire, type);
  return { ...literal(value, type), label: `variablereference(system.session.${key}=${sqlText(value, type)})` };
}

const SUFFIXES: Partial<Record<DataType["kind"], string>> = {
  byte: "Y",
  short: "S",
  long: "L",
  double: "D",
  decimal: "BD",
};

/** A value as SQL that gives it back with its type. */
function sqlText(value: Value, type: DataType): string {
  if (value === null) return type.kind === "null" ? "NULL" : `CAST(NULL AS ${sqlTypeName(type)})`;
  const members = Array.isArray(value) ? value : [];
  switch (type.kind) {
    case "array":
      return `ARRAY(${members.map((each) => sqlText(each, type.element)).join(", ")})`;
    case "map":
      return `MAP(${members
        .flat()
        .map((each, i) => sqlText(each, i % 2 ? type.value : type.key))
        .join(", ")})`;
    case "struct":
      return `NAMED_STRUCT(${type.fields.map((field, i) => `'${field.name}', ${sqlText(members[i], field.type)}`).join(", ")})`;
    case "string":
      return `'${String(value).replace(/['\\]/g, "\\$&")}'`;
  }
  const { label } = literal(value, type);
  const hasNoLiteral = type.kind === "float" || (typeof value === "number" && !Number.isFinite(value));
  return hasNoLiteral ? `CAST('${label}' AS ${sqlTypeName(type)})` : label + (SUFFIXES[type.kind] ?? "");
}
