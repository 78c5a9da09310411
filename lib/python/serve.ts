/** The Python worker's message loop, apart from where Pyodide comes from. */
import type { PyodideInterface } from "pyodide";
import type { PyBuffer } from "pyodide/ffi";
import { messageOf } from "@/lib/common/errors";
import type { Port } from "@/lib/engine/worker/messages";
import { Signals } from "@/lib/engine/worker/signals";
import type { RunOutcome } from "@/lib/kernel/kernel";
import { EngineLine } from "./engine-line";
import type { PageToPython, PythonToPage } from "./messages";
import { mountWorkspace } from "./mount/file-system";
import { OutputSender } from "./output-sender";

/** `_lab.runner`, in package/. */
interface Runner {
  start(host: object): void;
  run_step(step: string, notebookPath: string): RunOutcome;
  run_callback(callback: string, attachment?: Uint8Array): string | PyBuffer;
}

type Page = Port<PythonToPage, PageToPython>;
type Handler = (message: PageToPython) => void;

function takeBytes(proxy: PyBuffer): Uint8Array {
  const bytes: Uint8Array = proxy.toJs();
  proxy.destroy();
  return bytes;
}

export function servePython(
  page: Page,
  load: (onProgress: (fraction: number) => void) => Promise<PyodideInterface>,
): void {
  let started: Promise<Handler>;
  page.onmessage = ({ data: message }) => {
    if (message.kind === "start") {
      const loaded = load((fraction) => page.postMessage({ kind: "progress", fraction }));
      started = loaded.then((pyodide) => start(page, pyodide, new Signals(message.signals)));
      started.catch((error) => page.postMessage({ kind: "failed", message: messageOf(error) }));
    } else {
      started.then(
        (handle) => handle(message),
        () => undefined,
      );
    }
  };
}

function start(page: Page, pyodide: PyodideInterface, signals: Signals): Handler {
  // Once Pyodide has aborted, even reading its properties throws.
  const { PythonError } = pyodide.ffi;
  const runner: Runner = pyodide.pyimport("_lab.runner");
  const output = new OutputSender((cellId, each) => page.postMessage({ kind: "output", cellId, output: each }));
  const line = new EngineLine(signals, (callback, attachment) => {
    const outcome = runner.run_callback(callback, attachment);
    return typeof outcome === "string" ? outcome : takeBytes(outcome);
  });
  const files = mountWorkspace(pyodide, (method, params) => line.call(method, params));
  const cellId = (): string => line.run.cellId ?? "";

  runner.start({
    call(method: string, params: string, attachment?: PyBuffer) {
      output.flush();
      const outcome = line.call(method, params, attachment?.toJs());
      files.forgetFolders();
      // The error in `outcome` reports the Stop.
      if (line.isStopped && typeof outcome === "string" && outcome.startsWith('{"error"')) signals.hearStop();
      return outcome;
    },
    sleep(milliseconds: number) {
      output.flush();
      line.sleep(milliseconds);
      files.forgetFolders();
      if (line.isStopped) signals.hearStop();
      return line.isStopped;
    },
    write: (stream: "stdout" | "stderr", text: string) => output.write(cellId(), stream, text),
    hearStop: () => signals.hearStop(),
    flush: () => output.flush(),
    emit: (json: string) => output.emit(cellId(), JSON.parse(json)),
    switchCell(id: string | undefined) {
      const previous = line.run.cellId;
      line.run = { ...line.run, cellId: id };
      return previous;
    },
    requestRestart: () => page.postMessage({ kind: "restartRequested" }),
  });
  pyodide.setInterruptBuffer(signals.interruptBuffer);

  /** Anything that escapes the runner is a late interrupt, or the end of the interpreter. */
  function guarded(work: () => RunOutcome): RunOutcome {
    signals.set("interrupt", 0);
    try {
      return line.isStopped ? "stopped" : work();
    } catch (error) {
      if (error instanceof PythonError && error.type === "KeyboardInterrupt") return "stopped";
      page.postMessage({ kind: "crashed" });
      return "error";
    } finally {
      saveOpenFiles();
      files.forgetFolders();
      output.flush();
      line.run = {};
    }
  }

  function saveOpenFiles(): void {
    try {
      files.saveOpenFiles();
    } catch {
      output.write(cellId(), "stderr", "A file that is still open could not be saved. Close it to see why.\n");
    }
  }

  page.postMessage({ kind: "ready" });
  return (message) => {
    if (message.kind === "connectEngine") {
      line.connect(message.port as Parameters<EngineLine["connect"]>[0], message.epoch, () =>
        guarded(() => (line.serveCallbacks(), "ok")),
      );
    } else if (message.kind === "run") {
      line.run = message.run;
      output.startCell(cellId());
      const outcome = guarded(() => runner.run_step(JSON.stringify(message.step), message.notebookPath));
      page.postMessage({ kind: "done", id: message.id, outcome });
    }
  };
}
