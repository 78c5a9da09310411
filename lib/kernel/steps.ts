/** Turns a cell into the steps that run it. Every magic is understood here. */
import { notSupported, sparkError, type ErrorData, type SparkError } from "@/lib/common/errors";
import { joinPath, parentOf } from "@/lib/storage/path";
import type { KernelOptions, Language } from "./kernel";
import { splitMagic } from "./magic";

export type Step =
  /** `file` names the notebook that `%run` took the code from. */
  | { kind: "python" | "sql"; source: string; file?: string }
  | { kind: "fs"; command: string }
  | { kind: "setWidget"; name: string; value: string }
  | { kind: "restartPython" }
  | { kind: "fail"; error: ErrorData };

type FindNotebook = KernelOptions["findNotebook"];

const INSTEAD = new Map([
  ["pip", "Remove this cell: PySpark and Python's standard library are built in, and nothing can be downloaded."],
  ["sh", "Use %fs, dbutils.fs or Python's os module to work with files."],
  ["scala", "Write the cell in Python or SQL."],
  ["r", "Write the cell in Python or SQL."],
]);

const RUN_PATH = /^\s*(?:"([^"]+)"|'([^']+)'|(\S+))/;
const RUN_ARGUMENT = /\$(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;

const fail = (error: SparkError): Step[] => [{ kind: "fail", error: error.toData() }];
const runFailure = (condition: string, text: string): Step[] =>
  fail(sparkError(condition, text, { exception: "ExecutionError" }));

/** `trail` holds the paths of the notebooks that are being run, the open one first. */
export async function cellSteps(
  source: string,
  language: Language,
  trail: string[],
  find: FindNotebook,
): Promise<Step[]> {
  const { magic, body } = splitMagic(source, language);
  const file = trail.length > 1 ? trail.at(-1) : undefined;
  switch (magic) {
    case "python":
    case "py": {
      const shell = /^\s*(?:%|!)(pip|sh)\b/m.exec(body);
      if (shell && body.slice(0, shell.index).replace(/#.*/g, "").trim() === "") return refusal(shell[1]);
      return body.trim() ? [{ kind: "python", source: body.replace(/^ +(?=\S)/, ""), file }] : [];
    }
    case "sql":
      return body.trim() ? [{ kind: "sql", source: body, file }] : [];
    case "md":
    case "md-sandbox":
      return [];
    case "fs":
      return [{ kind: "fs", command: body.trim() }];
    case "restart_python":
      return [{ kind: "restartPython" }];
    case "run":
      return runSteps(body, trail, find);
    default:
      return refusal(magic);
  }
}

function refusal(magic: string): Step[] {
  return fail(notSupported(`%${magic}`, INSTEAD.get(magic) ?? "The magics here are %python, %sql, %md, %fs and %run."));
}

async function runSteps(body: string, trail: string[], find: FindNotebook): Promise<Step[]> {
  const target = RUN_PATH.exec(body);
  const rest = body.slice(target?.[0].length);
  if (!target || rest.replace(RUN_ARGUMENT, "").trim()) {
    return runFailure("INVALID_RUN_COMMAND", '%run must be alone in its cell, as in: %run ./setup $name="value"');
  }
  const widgets = [...rest.matchAll(RUN_ARGUMENT)].map(([, name, ...spellings]): Step => ({
    kind: "setWidget",
    name,
    value: spellings.find((each) => each !== undefined) ?? "",
  }));
  return [...widgets, ...(await notebookSteps(target[1] ?? target[2] ?? target[3], trail, find))];
}

export function resolveNotebookPath(path: string, from: string): string {
  return path.startsWith("/") ? joinPath(path.replace(/^\/Workspace\//, "/")) : joinPath(parentOf(from), path);
}

/** Every step of another notebook, named relative to the last of `trail`. */
export async function notebookSteps(spelled: string, trail: string[], find: FindNotebook): Promise<Step[]> {
  const path = resolveNotebookPath(spelled, trail[trail.length - 1]);
  if (trail.includes(path)) return runFailure("NOTEBOOK_CYCLE", `${path} runs itself: ${[...trail, path].join(" → ")}`);
  const notebook = (await find(path)) ?? (await find(path.replace(/\.(py|sql|ipynb)$/, "")));
  if (!notebook) return runFailure("NOTEBOOK_NOT_FOUND", `Notebook not found: ${path}. Import it along with this one.`);
  const cells = notebook.sources.map((source) => cellSteps(source, notebook.language, [...trail, path], find));
  return (await Promise.all(cells)).flat();
}
