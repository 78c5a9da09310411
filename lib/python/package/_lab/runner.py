"""The three calls that the worker makes: start, run a step, and run a callback."""

import builtins
import itertools
import json
import random
import signal
import sys
import time
import types
from typing import NoReturn

from _lab import cells, engine, host, output, tracebacks
from _lab.dbutils import DBUtils
from pyspark.errors import not_supported

_main = types.ModuleType("__main__")
_run_numbers = itertools.count(1)
_entered_for: str | None = None


def start(worker: host.Host) -> None:
    host.current = worker
    # The snapshot froze the generator's state.
    random.seed()
    signal.signal(signal.SIGINT, _interrupt)
    time.sleep = _sleep
    builtins.input = _refuse_input
    sys.stdout, sys.stderr = output.CellStream("stdout"), output.CellStream("stderr")
    sys.modules["__main__"] = _main
    vars(_main).update(cells.notebook_globals(DBUtils()))


def run_step(step_json: str, notebook_path: str) -> str:
    global _entered_for
    step = json.loads(step_json)
    file = cells.file_name(step, next(_run_numbers))
    try:
        if notebook_path != _entered_for:
            cells.enter_folder_of(notebook_path)
            _entered_for = notebook_path
        with cells.in_notebook(notebook_path):
            value = cells.run_step(step, file, vars(_main))
        if value is not None:
            output.emit({"kind": "result", "text": output.pretty(value)})
    except cells.NotebookExit as exit:
        output.emit({"kind": "result", "text": f"Notebook exited: {exit}"})
        return "exited"
    except KeyboardInterrupt:
        return "stopped"
    except BaseException as error:
        output.emit(tracebacks.describe(error, "" if "file" in step else file))
        return "error"
    return "ok"


def run_callback(callback_json: str, attachment: host.Uint8Array | None) -> str | bytes:
    callback = json.loads(callback_json)
    previous_cell = host.current.switchCell(callback.get("cellId"))
    try:
        last = [] if attachment is None else [attachment.to_bytes()]
        result = engine.callbacks[callback["handle"]](*callback["args"], *last)
        return result if isinstance(result, bytes) else json.dumps({"result": result}, allow_nan=False)
    except BaseException as error:
        return json.dumps({"error": tracebacks.as_engine_error(error)})
    finally:
        host.current.flush()
        host.current.switchCell(previous_cell)


def _interrupt(*_: object) -> None:
    if host.current.hearStop():
        raise KeyboardInterrupt


def _sleep(seconds: float, /) -> None:
    """Unlike Pyodide's, this sleep can be stopped, and lets a live stream run its `foreachBatch`."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    if host.current.sleep(float(seconds) * 1000):
        raise KeyboardInterrupt


def _refuse_input(prompt: object = "", /) -> NoReturn:
    raise not_supported("input()", "Use a widget: dbutils.widgets.text(name, default).")
