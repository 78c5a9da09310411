/** Calls that look like functions but depend on the query around them. */
import { notSupported } from "@/lib/common/errors";
import type { Call } from "../../plan/expression";
import { lookUp } from "../../session";
import { BYTE, LONG, STRING } from "../../types/data-type";
import type { Environment, Site } from "../environment";
import { analysisError, quoteName } from "../errors";
import type { Typed } from "../typed";
import { analyzeEach } from "./analyze";
import { applyFunction } from "./apply";
import { literal } from "./literals";
import { analyzeSessionWindow, analyzeTimeWindow, analyzeWindowTime } from "./time-windows";

type SpecialForm = (node: Call, site: Site) => Typed | Promise<Typed>;

export const ROW_ID: Typed = {
  kind: "rowId",
  type: LONG,
  nullable: false,
  label: "monotonically_increasing_id()",
  children: [],
};

function dependsOnPartitions({ name }: Call, { tally }: Environment): Error {
  return notSupported(`${name}() after ${tally.splitBy}`, "Here all rows are in one partition.");
}

const FORMS: Record<string, SpecialForm> = {
  cast: rejectCastCall,
  grouping: analyzeGrouping,
  grouping_id: analyzeGrouping,
  window: analyzeTimeWindow,
  window_time: analyzeWindowTime,
  monotonically_increasing_id: (node, { env }) => {
    requireArity(node, 0);
    // Elsewhere the gaps between ids depend on the cluster, so any rising numbers are right.
    if (env.tally.splitBy === "a range of several partitions") throw dependsOnPartitions(node, env);
    return ROW_ID;
  },
  spark_partition_id: (node, { env }) => {
    requireArity(node, 0);
    if (env.tally.splitBy) throw dependsOnPartitions(node, env);
    return applyFunction("spark_partition_id", [], env);
  },
  session_window: analyzeSessionWindow,
  input_file_name: (_, site) => fileProperty("input_file_name", "file_path", literal("", STRING), site),
  input_file_block_start: (_, site) =>
    fileProperty("input_file_block_start", "file_block_start", literal(-1n, LONG), site),
  input_file_block_length: (_, site) =>
    fileProperty("input_file_block_length", "file_block_length", literal(-1n, LONG), site),
};

export const findSpecialForm = (name: string): SpecialForm | undefined => lookUp(FORMS, name);

export function requireArity(node: Call, least: number, most = least): void {
  const count = node.args.length;
  if (count >= least && count <= most) return;
  const wanted = least === most ? least : `${least} to ${most}`;
  throw analysisError(
    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
    "42605",
    `The ${quoteName(node.name)} requires ${wanted} parameters but the actual number is ${count}.`,
  );
}

/** `CAST(x, 'int')`, which Spark reads as a call of a function. */
async function rejectCastCall(node: Call, site: Site): Promise<never> {
  await analyzeEach(node.args, site);
  const text = "The `cast` takes no list of parameters. Write CAST(value AS type).";
  throw analysisError("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605", text);
}

async function analyzeGrouping(node: Call, site: Site): Promise<Typed> {
  const name = node.name.toLowerCase();
  const isId = name === "grouping_id";
  if (!isId) requireArity(node, 1);
  const children = await analyzeEach(node.args, { ...site, scopes: site.aggregateScopes ?? site.scopes });
  const label = `${name}(${children.map((child) => child.label).join(", ")})`;
  return { kind: "grouping", isId, type: isId ? LONG : BYTE, nullable: false, label, children };
}

/** `absent` is the answer for rows that come from no file. */
function fileProperty(name: string, field: string, absent: Typed, { env }: Site): Typed {
  if (env.context.session.compute === "serverless") {
    env.context.note({
      id: "input-file-name",
      text: `Unity Catalog does not allow \`${name}()\`. Select \`_metadata.${field}\` instead: in Python, \`col("_metadata.${field}")\`.`,
    });
    throw analysisError(
      "UC_COMMAND_NOT_SUPPORTED.WITH_RECOMMENDATION",
      "0AKUC",
      `The command(s): ${name} are not supported in Unity Catalog. Please use _metadata.${field} instead.`,
    );
  }
  return { kind: "fileProperty", field, type: absent.type, nullable: false, label: `${name}()`, children: [absent] };
}
