/** What SQL cells and the `pyspark` package ask of the engine. */
import { dropTemporaryView, isCached, refreshByPath } from "@/lib/commands/cache";
import { notSupported } from "@/lib/common/errors";
import { nearMiss } from "@/lib/common/suggest";
import type { Context } from "@/lib/session/context";
import { allFunctions, findFunction, namesOf } from "@/lib/sql/functions/registry";
import { parseSignature, type Parameter } from "@/lib/sql/functions/signature";
import { parseName, parseSchemaOrType } from "@/lib/sql/parser/parse";
import type { Expression, PythonUdf } from "@/lib/sql/plan/expression";
import { expressionText } from "@/lib/sql/plan/expression-text";
import { readJoinType } from "@/lib/sql/plan/join-types";
import type { Name, Relation } from "@/lib/sql/plan/relation";
import type { Statement } from "@/lib/sql/plan/statement";
import { columnOrigins, describe } from "@/lib/sql/query";
import { hasJvm, lookUp } from "@/lib/sql/session";
import type { StructType } from "@/lib/sql/types/data-type";
import { quoteIfNeeded, sqlTypeName, treeString } from "@/lib/sql/types/text";
import { collectColumns, countRows, discardRows, displayRows, showRows } from "../frames/actions";
import { holdRows, inlineRows, settleRows } from "../frames/held-rows";
import { inputFiles, semantics } from "../frames/inspect";
import { javaText, type PythonObject } from "../frames/jvm-values";
import { isEager, keptVariables, openFrame, openResult } from "../frames/open";
import { queryTable, runSql, runSqlCell } from "../frames/sql-text";
import { approximateQuantiles, frequentItems, pairwiseStatistic } from "../frames/statistics";

function functionSignatures(): { name: string; parameters: Parameter[]; help: string }[] {
  return allFunctions().flatMap((each) =>
    namesOf(each).map((name) => ({ name, parameters: parseSignature(each.signature), help: each.help })),
  );
}

function schemaDdl({ fields }: StructType): string {
  return fields
    .map(({ name, type, nullable, metadata }) => {
      const comment =
        typeof metadata?.comment === "string" ? ` COMMENT '${metadata.comment.replaceAll("'", "\\'")}'` : "";
      return `${quoteIfNeeded(name)} ${sqlTypeName(type)}${nullable ? "" : " NOT NULL"}${comment}`;
    })
    .join(",");
}

export const dataframeRequests = {
  runSqlCell,
  queryTable,
  runSql,
  executeStatement: (context: Context, { statement }: { statement: Statement }) => openResult(context, statement),

  openFrame: (context: Context, { relation }: { relation: Relation }) => openFrame(context, relation),
  analyzeFrame: (context: Context, { relation }: { relation: Relation }) => describe(context, relation),
  checkFrame: async (context: Context, { relation }: { relation: Relation }) =>
    isEager(context) ? { ...(await describe(context, relation)), variables: keptVariables(context) } : null,
  columnOrigins: (context: Context, { relation }: { relation: Relation }) => columnOrigins(context, relation),
  observedMetrics: ({ session }: Context, { observation }: { observation: string }) =>
    lookUp(session.observations, observation) ?? null,
  refusal: (_: Context, { feature, advice }: { feature: string; advice: string }) =>
    notSupported(feature, advice).toData(),
  collectColumns,
  countRows,
  discardRows,
  showRows,
  displayRows,
  inlineRows,
  holdRows,
  settleRows,
  isCached,
  refreshByPath,
  inputFiles,
  semantics,
  frequentItems,
  pairwiseStatistic,
  approximateQuantiles,
  javaTexts: (_: Context, { objects }: { objects: PythonObject[] }) => objects.map(javaText),

  parseType: (_: Context, { text }: { text: string }) => parseSchemaOrType(text),
  parseName: (_: Context, { name }: { name: Name }) => parseName(name),
  parseJoinType: (_: Context, { text, isLateral }: { text: string; isLateral: boolean }) =>
    readJoinType(text, isLateral),
  schemaTree: (_: Context, { schema, maxDepth }: { schema: StructType; maxDepth?: number }) =>
    treeString(schema, maxDepth && maxDepth > 0 ? maxDepth : undefined),
  schemaDdl: (_: Context, { schema }: { schema: StructType }) => schemaDdl(schema),
  expressionText: (_: Context, { expression }: { expression: Expression }) => expressionText(expression),
  functionSignatures,
  nearMiss: (_: Context, { name, candidates }: { name: string; candidates: string[] }) =>
    nearMiss(name, candidates) ?? null,

  hasJvm: ({ session }: Context) => hasJvm(session),
  currentNamespace: ({ session }: Context) => ({ catalog: session.catalog, schema: session.schema }),

  registerUdf({ session }: Context, { udf }: { udf: PythonUdf }): null {
    session.temporaryFunctions = { ...session.temporaryFunctions, [udf.name.toLowerCase()]: udf };
    return null;
  },

  async functionExists(context: Context, { name }: { name: string }): Promise<boolean> {
    const local = findFunction(name) ?? lookUp(context.session.temporaryFunctions, name.toLowerCase());
    return Boolean(local ?? (await context.findFunction(parseName(name), context)));
  },

  dropTemporaryView: (context: Context, { name }: { name: string }) => dropTemporaryView(context, name.toLowerCase()),
};
