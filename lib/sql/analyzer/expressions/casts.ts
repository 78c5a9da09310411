import { castIsNullable, requireCast, type CastMode } from "../../functions/cast/cast";
import { specialDatetime } from "../../parser/literals";
import { resolveTypeSpec } from "../../parser/parse";
import { asNullable, isNested, sameType, type DataType } from "../../types/data-type";
import { sqlTypeName } from "../../types/text";
import type { Environment, Site } from "../environment";
import type { Typed } from "../typed";
import { analyzeOperand, type ExpressionOf } from "./analyze";
import { literal } from "./literals";

export const castModeOf = (env: Environment): CastMode => (env.ansi ? "ansi" : "legacy");

export async function analyzeCast(node: ExpressionOf<"cast">, site: Site): Promise<Typed> {
  const child = await analyzeOperand(node.child, site);
  const cast = writtenCast(child, resolveTypeSpec(node.type), node.isTry ? "try" : castModeOf(site.env));
  const special =
    child.kind === "literal" && typeof child.value === "string"
      ? specialDatetime(child.value, cast.type, site.env.now)
      : undefined;
  if (special !== undefined) return { ...cast, children: [literal(special, cast.type)] };
  const isColumn =
    child.isAliased || child.kind === "reference" || child.kind === "lateralAlias" || node.child.kind === "jsonPath";
  return { ...cast, castName: isColumn ? child.name : undefined };
}

/** A cast that the user asked for: it is checked, and shows in names. */
export function writtenCast(child: Typed, wanted: DataType, mode: CastMode): Typed {
  const type = mode === "try" ? asNullable(wanted) : wanted;
  const label = `${mode === "try" ? "TRY_CAST" : "CAST"}(${child.label} AS ${sqlTypeName(type)})`;
  requireCast(child.type, type, mode, label);
  const nullable = child.nullable || castIsNullable(child.type, type, mode);
  return { kind: "cast", mode, type, nullable, label: isNested(type) ? child.label : label, children: [child] };
}

/** A cast that a rule adds, which shows in no name. */
export function coerce(child: Typed, type: DataType, env: Environment): Typed {
  if (sameType(child.type, type)) return child;
  if (child.kind === "literal" && child.value === null) return { ...child, type };
  const mode = castModeOf(env);
  const nullable = child.nullable || castIsNullable(child.type, type, mode);
  return { kind: "cast", mode, type, nullable, label: child.label, children: [child] };
}
