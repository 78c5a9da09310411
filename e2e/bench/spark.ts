import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "./lab";

/** Local PySpark, in the Python that SPARK_PYTHON names. */
export class Spark {
  readonly folder = scratchFolder();
  private readonly process = spawn(
    process.env.SPARK_PYTHON ?? "python3",
    [fileURLToPath(new URL("spark_side.py", import.meta.url))],
    { cwd: this.folder },
  );
  private readonly replies = createInterface({ input: this.process.stdout })[Symbol.asyncIterator]();
  private errors = "";

  constructor() {
    this.process.stderr.on("data", (text) => (this.errors = (this.errors + text).slice(-3000)));
  }

  async run(code: string): Promise<{ milliseconds: number; text: string }> {
    this.process.stdin.write(`${JSON.stringify(code)}\n`);
    const { value, done } = await this.replies.next();
    if (done) throw new Error(`Spark ended. Is SPARK_PYTHON a Python that has pyspark?\n${this.errors}`);
    return JSON.parse(value);
  }

  async close(): Promise<void> {
    this.process.stdin.end();
    if (this.process.exitCode === null) await once(this.process, "exit");
    rmSync(this.folder, { recursive: true, force: true });
  }
}
