"""Errors as a learner should see them: their own lines, and none of the lab's."""

import traceback
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException, not_supported

CELL_PREFIX = "<cell"

# Databricks has these installed, so failing to import one is the lab's gap and not the learner's mistake.
PREINSTALLED = {
    **dict.fromkeys(
        ["pandas", "numpy", "pyarrow", "scipy", "sklearn"], "Use DataFrame methods, or collect() the rows."
    ),
    **dict.fromkeys(["matplotlib", "seaborn", "plotly"], "Pass a DataFrame to display() and choose a chart."),
    **dict.fromkeys(["requests", "boto3", "databricks", "mlflow"], "There is no network: upload a file to a volume."),
    **dict.fromkeys(
        ["faker", "dateutil", "pytz", "yaml"], "Use Python's standard library, such as random or datetime."
    ),
}


def describe(error: BaseException, cell_file: str) -> dict[str, Any]:
    """The error output for `error`. `cell_file` names the code whose line the editor marks."""
    frames = _learner_frames(error)
    lines = [frame.lineno for frame in frames if frame.filename == cell_file]
    text = _spelled(frames)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(CELL_PREFIX):
        lines = [error.lineno] if error.filename == cell_file else lines
        text += "".join(traceback.format_exception_only(error)[:-1]).splitlines()
    if isinstance(error, ModuleNotFoundError) and (package := (error.name or "").partition(".")[0]) in PREINSTALLED:
        error = not_supported(f"the package {package}", PREINSTALLED[package])
    output = {"kind": "error", "name": type(error).__name__, "message": _message(error), "traceback": text}
    if isinstance(error, PySparkException | Py4JJavaError) and error._condition:
        output["condition"] = error._condition
    return output | ({"line": lines[-1]} if lines else {})


def as_engine_error(error: BaseException) -> dict[str, Any]:
    """The `ErrorData` for a UDF or a `foreachBatch` function that raised."""
    if isinstance(error, KeyboardInterrupt):
        return {"exception": "KeyboardInterrupt", "condition": "OPERATION_CANCELED", "text": "The command was stopped."}
    if isinstance(error, PySparkException) and error._condition == "NOT_SUPPORTED_IN_LAB":
        text = str(error).removeprefix("[NOT_SUPPORTED_IN_LAB] ").removesuffix(f" SQLSTATE: {error.getSqlState()}")
        return {"exception": type(error).__name__, "condition": error._condition, "text": text, "sqlState": "0A000"}
    lines = ["An exception was thrown from the Python worker.", *_spelled(_learner_frames(error))]
    text = "\n".join([*lines, f"{type(error).__name__}: {error}"])
    return {"exception": "PythonException", "condition": "PYTHON_EXCEPTION", "text": text}


def _learner_frames(error: BaseException) -> traceback.StackSummary:
    frames = traceback.extract_tb(error.__traceback__)
    return traceback.StackSummary.from_list([frame for frame in frames if frame.filename.startswith(CELL_PREFIX)])


def _spelled(frames: traceback.StackSummary) -> list[str]:
    return "".join(frames.format()).splitlines()


def _message(error: BaseException) -> str:
    """With Python's "Did you mean", which only the formatted exception has."""
    if isinstance(error, PySparkException) or not isinstance(error, NameError | AttributeError | SyntaxError):
        return str(error)
    *_, last_line = traceback.TracebackException.from_exception(error).format_exception_only()
    return last_line.partition(": ")[2].rstrip()
