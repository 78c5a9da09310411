/** Finds out why a JSON record is broken, by trying the options that might read it. */
import { textAt } from "../bytes";
import type { Findings } from "../findings";
import { LENIENCY_OPTIONS, leniencyOf } from "../json/documents";
import { ARRAY, OBJECT, ROOT, Tape } from "../json/tape";
import type { OptionSet } from "../options";
import { hasRootCause } from "./columns";
import { quoted, setOption } from "./wording";

/** So many broken records are looked at for a cause. */
const INSPECTED_RECORDS = 20;

const INSPECTED_BYTES = 100_000;

/** Mistakes that no option forgives. */
const SLIPS: [RegExp, string][] = [
  [/,\s*[\]}]/, "it has a comma before a closing bracket. Remove that from the file."],
  [
    /[:,[]\s*(?:None|True|False)\b/,
    "it has Python's `None`, `True` or `False`. Write records with `json.dumps`, not `str`.",
  ],
];

export class JsonInspector {
  private inspected = 0;
  private lastFile?: Uint8Array;

  constructor(
    private readonly options: OptionSet,
    private readonly findings: Findings,
  ) {}

  /** `lost` says how much of the record nothing will keep. */
  inspectBroken(bytes: Uint8Array, start: number, end: number, lost?: "all" | "part"): void {
    const { findings } = this;
    if (++this.inspected > INSPECTED_RECORDS || hasRootCause(findings) || findings.has("json-layout")) return;
    const isNewFile = bytes !== this.lastFile;
    this.lastFile = bytes;
    const record = textAt(bytes, start, Math.min(end, start + 200));
    const cause =
      (isNewFile && this.wholeFileCause(bytes, start, record)) || this.syntaxCause(bytes, start, end, record);
    if (cause) return findings.note("json-layout", cause);
    const text = textAt(bytes, start, Math.min(end, start + INSPECTED_BYTES)).replace(/"(?:[^"\\]|\\.)*"/g, '""');
    const slip = SLIPS.find(([pattern]) => pattern.test(text))?.[1];
    if (slip) return findings.note("json-layout", `In ${findings.fileName}, ${quoted(record)} is not JSON: ${slip}`);
    if (!lost) return;
    const outcome =
      lost === "all" ? "it became a row of NULLs, and nothing of it" : "its later fields became NULL, and none of them";
    findings.note(
      "json-broken",
      `In ${findings.fileName}, ${quoted(record)} is not a JSON object, so ${outcome} ` +
        "is rescued. To keep its text, add `_corrupt_record STRING` to the schema or the schema hints.",
    );
  }

  inspectRest(rest: string): void {
    const { findings } = this;
    if (findings.has("json-rest") || !/[\w{]/.test(rest)) return;
    findings.note(
      "json-rest",
      this.options.flag("multiLine")
        ? `With \`multiLine\`, only the first JSON value of ${findings.fileName} was read, and more follows it. ` +
            `For one record on each line, set ${setOption("multiLine", "false")}.`
        : `A line of ${findings.fileName} goes on after its first JSON value, and the rest was not read. ` +
            "Put each record on a line of its own.",
    );
  }

  private wholeFileCause(bytes: Uint8Array, start: number, record: string): string | undefined {
    const { fileName } = this.findings;
    if (start === 0 && /^[\w" ]+([,;\t][\w" ]+)+$/.test(record.split(/[\r\n]/)[0])) {
      return `${fileName} looks like CSV, but it was read as JSON. Use the format \`csv\`.`;
    }
    const tape = new Tape({ ...leniencyOf(this.options), comments: true });
    if (this.options.flag("multiLine") || tape.parse(bytes, start) !== "parsed" || !holdsRecords(tape))
      return undefined;
    if (!/[\r\n]/.test(tape.text(ROOT).slice(0, INSPECTED_BYTES))) return undefined;
    const spans = `${fileName} spreads one JSON value over several lines, but each line was read as a record.`;
    return tape.rest
      ? `${spans} \`multiLine\` would read only its first value: save it with one record on each line, or as one array.`
      : `${spans} Set ${setOption("multiLine", "true")}.`;
  }

  private syntaxCause(bytes: Uint8Array, start: number, end: number, record: string): string | undefined {
    const leniency = leniencyOf(this.options);
    const [, option] =
      Object.entries(LENIENCY_OPTIONS).find(([key]) => {
        const tape = new Tape({ ...leniency, [key]: true });
        const outcome = tape.parse(bytes, start, end);
        return outcome === "blank" || (outcome === "parsed" && holdsRecords(tape));
      }) ?? [];
    return (
      option && `In ${this.findings.fileName}, ${quoted(record)} is not strict JSON. Set ${setOption(option, "true")}.`
    );
  }
}

function holdsRecords(tape: Tape): boolean {
  const records = tape.kind(ROOT) === ARRAY ? tape.children(ROOT) : [ROOT];
  return records.every((record) => tape.kind(record) === OBJECT);
}
