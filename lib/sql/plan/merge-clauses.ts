/** What makes the WHEN clauses of a MERGE well formed, in SQL and in Python alike. */
import type { StatementOf } from "./statement";

export const MERGE_CLAUSES = {
  matched: { label: "MATCHED", actions: ["UPDATE", "DELETE"] },
  notMatched: { label: "NOT MATCHED BY TARGET", actions: ["INSERT"] },
  notMatchedBySource: { label: "NOT MATCHED BY SOURCE", actions: ["UPDATE", "DELETE"] },
};

const CLAUSE_KINDS = ["matched", "notMatched", "notMatchedBySource"] as const;

interface Mistake {
  condition: string;
  text: string;
  sqlState: string;
}

/** `withoutWhen` is the condition for a MERGE that has no clause: the parser and Delta each have their own. */
export function mistakeInClauses(merge: StatementOf<"merge">, withoutWhen: string): Mistake | undefined {
  if (CLAUSE_KINDS.every((kind) => merge[kind].length === 0)) {
    const text = "There must be at least one WHEN clause in a MERGE statement.";
    return { condition: withoutWhen, text, sqlState: "42601" };
  }
  const unreachable = CLAUSE_KINDS.find((kind) => merge[kind].slice(0, -1).some(({ condition }) => !condition));
  if (!unreachable) return undefined;
  const { label } = MERGE_CLAUSES[unreachable];
  return {
    condition: `NON_LAST_${label.replaceAll(" ", "_")}_CLAUSE_OMIT_CONDITION`,
    text: `When there are more than one ${label} clauses in a MERGE statement, only the last ${label} clause can omit the condition.`,
    sqlState: "42613",
  };
}
