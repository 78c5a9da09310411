/** Reading and changing the parts of structs, arrays, maps and JSON text. */
import { extractElement } from "../../functions/extract";
import { jsonPathResolution } from "../../functions/json/json-functions";
import { arrayOf, sameName, STRING, structOf, type StructType } from "../../types/data-type";
import { rejectNestedGenerator } from "../checks";
import { parseColumnName } from "../column-name";
import type { Environment, Site } from "../environment";
import {
  analysisError,
  fieldNotFound,
  quoteExpression,
  quoteName,
  quoteType,
  typeMismatch,
  unexpectedInput,
} from "../errors";
import type { Typed } from "../typed";
import { analyzeExpression, analyzeOperand, type ExpressionOf } from "./analyze";
import { applyFunction, argumentOf, resolved } from "./apply";
import { caseOf } from "./conditionals";
import { lambdaOf } from "./lambdas";
import { literal } from "./literals";

export async function analyzeExtract(node: ExpressionOf<"extract">, site: Site): Promise<Typed> {
  const child = await analyzeExpression(node.child, site);
  const key = await analyzeOperand(node.key, site);
  // A map's key gives a name only in SQL text.
  const isNaming = child.type.kind !== "map" || node.position !== undefined;
  const keyName = isNaming && key.kind === "literal" && typeof key.value === "string" ? key.value : undefined;
  const value = extract(child, key, site.env);
  rejectNestedGenerator(child);
  return { ...value, keyName };
}

export const extractField = (child: Typed, name: string, env: Environment): Typed =>
  extract(child, literal(name, STRING), env);

function extract(child: Typed, key: Typed, env: Environment): Typed {
  const { type } = child;
  const name =
    key.kind === "literal" && key.type.kind === "string" && typeof key.value === "string" ? key.value : undefined;
  if (type.kind === "struct") {
    if (name !== undefined) return { ...fieldAt(child, indexOfField(type, name)), label: `${child.label}.${name}` };
    throw analysisError(
      "INVALID_EXTRACT_FIELD_TYPE",
      "42000",
      `Field name should be a non-null string literal, but it's ${quoteExpression(key)}.`,
    );
  }
  if (type.kind === "array" && type.element.kind === "struct" && name !== undefined) {
    const index = indexOfField(type.element, name);
    const field = type.element.fields[index];
    const fields = arrayOf(field.type, type.containsNull || field.nullable);
    return {
      kind: "field",
      index,
      type: fields,
      nullable: child.nullable,
      label: `${child.label}.${name}`,
      children: [child],
    };
  }
  if (type.kind !== "array" && type.kind !== "map") {
    throw analysisError(
      "INVALID_EXTRACT_BASE_FIELD_TYPE",
      "42000",
      `Can't extract a value from ${quoteExpression(child)}. Need a complex type [STRUCT, ARRAY, MAP] but got ${quoteType(type)}.`,
    );
  }
  const resolution = extractElement(argumentOf(child, env), argumentOf(key, env), env.ansi);
  return { ...resolved("[]", resolution, [child, key], env), label: `${child.label}[${key.label}]` };
}

function indexOfField({ fields }: StructType, name: string): number {
  const count = fields.filter((field) => sameName(field.name, name)).length;
  if (count === 0) throw fieldNotFound(name, fields);
  if (count > 1) {
    throw analysisError(
      "AMBIGUOUS_REFERENCE_TO_FIELDS",
      "42000",
      `Ambiguous reference to the field ${quoteName(name)}. It appears ${count} times in the schema.`,
    );
  }
  return fields.findIndex((field) => sameName(field.name, name));
}

export function fieldAt(struct: Typed, index: number): Typed {
  if (struct.type.kind !== "struct") throw new Error(`${struct.label} is no struct.`);
  const { name, type, nullable, metadata } = struct.type.fields[index];
  return {
    kind: "field",
    index,
    column: struct.kind === "reference" && !struct.isOuter ? struct.attribute?.fieldIds?.[index] : undefined,
    type,
    nullable: nullable || struct.nullable,
    metadata,
    label: `${struct.label}.${name}`,
    children: [struct],
  };
}

/** The fields of a struct, each under its name. */
export function fieldsOf(struct: Typed): Typed[] {
  return struct.type.kind === "struct"
    ? struct.type.fields.map(({ name }, i) => ({ ...fieldAt(struct, i), name }))
    : [];
}

export function structFrom(fields: Typed[]): Typed {
  const type = structOf(fields.map(({ name, label, type, nullable }) => ({ name: name ?? label, type, nullable })));
  return {
    kind: "struct",
    type,
    nullable: false,
    label: `struct(${fields.map(({ label }) => label).join(", ")})`,
    children: fields,
  };
}

/** `struct` with other fields, and still null where it was. */
export function rebuildStruct(struct: Typed, fields: Typed[], env: Environment): Typed {
  const rebuilt = structFrom(fields);
  if (!struct.nullable) return rebuilt;
  return caseOf([{ when: applyFunction("isnotnull", [struct], env), then: rebuilt }], undefined, env);
}

/** `transform(array, element -> change(element))`. */
export function mapElements(array: Typed, change: (element: Typed) => Typed, env: Environment): Typed {
  if (array.type.kind !== "array") throw new Error(`${array.label} is no array.`);
  const { element: type, containsNull: nullable } = array.type;
  const id = env.newId();
  const body = change({
    kind: "parameter",
    id,
    place: `element ${id}`,
    type,
    nullable,
    label: array.label,
    children: [],
  });
  return applyFunction("transform", [array, lambdaOf([id], body)], env);
}

/** A run of `withField` and `dropFields` calls, which Spark names as one call on the first struct. */
interface FieldUpdates {
  struct: Typed;
  firstLabel: string;
  steps: { name: string; value: Typed | undefined }[];
}

const noUpdates = (struct: Typed): FieldUpdates => ({ struct, firstLabel: struct.label, steps: [] });

export async function analyzeUpdateField(node: ExpressionOf<"updateField">, site: Site): Promise<Typed> {
  return (await analyzeUpdates(node, site)).struct;
}

async function analyzeUpdates(node: ExpressionOf<"updateField">, site: Site): Promise<FieldUpdates> {
  const earlier =
    node.child.kind === "updateField"
      ? await analyzeUpdates(node.child, site)
      : noUpdates(await analyzeOperand(node.child, site));
  const value = node.value && (await analyzeOperand(node.value, site));
  return updateField(earlier, parseColumnName(node.path), value, site.env);
}

function updatesLabel(firstLabel: string, steps: FieldUpdates["steps"]): string {
  // Unless something is dropped, a field that is set twice shows once, with its last value.
  const shown = steps.every(({ value }) => value)
    ? [...new Map(steps.map((step) => [step.name.toLowerCase(), step])).values()]
    : steps;
  const texts = shown.map(({ value }) => (value ? `WithField(${value.label})` : "dropfield()"));
  return `update_fields(${firstLabel}, ${texts.join(", ")})`;
}

function updateField(
  earlier: FieldUpdates,
  [name, ...rest]: string[],
  value: Typed | undefined,
  env: Environment,
): FieldUpdates {
  const { struct, firstLabel } = earlier;
  const inner =
    rest.length > 0 ? updateField(noUpdates(extractField(struct, name, env)), rest, value, env).struct : value;
  const steps = [...earlier.steps, { name, value: inner }];
  const label = updatesLabel(firstLabel, steps);
  if (struct.type.kind !== "struct") throw unexpectedInput(label, 0, "STRUCT", struct);
  // The result is null as a whole where the struct is, so each field stays as it was declared.
  const { fields } = struct.type;
  const before = fieldsOf(struct).map((field, i) => ({ ...field, nullable: fields[i].nullable }));
  const isTarget = (field: Typed): boolean => sameName(field.name ?? "", name);
  const replacement = inner ? [{ ...inner, name }] : [];
  const after = before.some(isTarget)
    ? before.flatMap((field) => (isTarget(field) ? replacement : [field]))
    : [...before, ...replacement];
  if (after.length === 0) throw typeMismatch("CANNOT_DROP_ALL_FIELDS", label, "Cannot drop all fields in struct.");
  return { struct: { ...rebuildStruct(struct, after, env), label }, firstLabel, steps };
}

export async function analyzeJsonPath(node: ExpressionOf<"jsonPath">, site: Site): Promise<Typed> {
  const child = await analyzeOperand(node.child, site);
  const resolution = jsonPathResolution(argumentOf(child, site.env), node.steps);
  const name = node.steps.findLast((step) => step.kind === "field")?.name;
  const label = resolution.label ?? name ?? child.label;
  return { ...resolved(`:${JSON.stringify(node.steps)}`, resolution, [child], site.env), label, name };
}
