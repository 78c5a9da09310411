import { sparkError } from "@/lib/common/errors";
import type { JoinType } from "./relation";

export const LATERAL_JOIN_TYPES: JoinType[] = ["inner", "cross", "left"];

const JOIN_TYPES: Record<string, JoinType> = {
  inner: "inner",
  cross: "cross",
  left: "left",
  leftouter: "left",
  right: "right",
  rightouter: "right",
  full: "full",
  outer: "full",
  fullouter: "full",
  semi: "semi",
  leftsemi: "semi",
  anti: "anti",
  leftanti: "anti",
};

/** The `how` of `join` and `lateralJoin`. */
export function readJoinType(text: string, isLateral: boolean): JoinType {
  const known = Object.entries(JOIN_TYPES).filter(([, type]) => !isLateral || LATERAL_JOIN_TYPES.includes(type));
  const [, type] = known.find(([name]) => name === text.toLowerCase().replaceAll("_", "")) ?? [];
  if (type) return type;
  const names = known.map(([name]) => `'${name}'`).join(", ");
  throw sparkError(
    "UNSUPPORTED_JOIN_TYPE",
    `Unsupported join type '${text}'. Supported join types include: ${names}.`,
    { sqlState: "0A000" },
  );
}
