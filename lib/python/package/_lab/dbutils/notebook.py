import contextlib
import io
import time
from collections.abc import Mapping
from typing import NoReturn, Self

from _lab import cells, engine
from _lab.dbutils.utility import Utility
from pyspark.errors import ExecutionError, error


class _Present:
    """Scala's `Some`, in which the notebook's context wraps its values."""

    def __init__(self, value: str) -> None:
        self._value = value

    def get(self) -> str:
        return self._value

    def getOrElse(self, default: object) -> str:
        return self._value


class _EntryPoint:
    """`entry_point.getDbutils().notebook().getContext()`, by which notebooks ask for their user and path."""

    def getDbutils(self) -> Self:
        return self

    notebook = getContext = getDbutils

    def notebookPath(self) -> _Present:
        return _Present(cells.trail[-1])

    def userName(self) -> _Present:
        return _Present(engine.call("queryTable", sql="SELECT current_user()")["rows"][0][0])


class Notebook(Utility):
    """Running one notebook from another."""

    def __init__(self, dbutils: object) -> None:
        self._dbutils = dbutils
        self.entry_point = _EntryPoint()

    def exit(self, value: object) -> NoReturn:
        """Ends this notebook with a result."""
        raise cells.NotebookExit(str(value))

    def run(self, path: str, timeout_seconds: int, arguments: Mapping[str, object] | None = None) -> str | None:
        """Runs another notebook apart from this one and gives the value that it exits with."""
        child = engine.call("askPage", path=path, trail=cells.trail)
        deadline = time.monotonic() + (timeout_seconds or float("inf"))
        engine.call("enterChildSession", values={name: str(value) for name, value in (arguments or {}).items()})
        try:
            with cells.in_notebook(child["path"]), contextlib.redirect_stdout(io.StringIO()):
                names = cells.notebook_globals(self._dbutils)
                for number, step in enumerate(child["steps"], 1):
                    cells.run_step(step, cells.file_name(step, number), names)
                    engine.call("finishCell")
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"TIMEDOUT after {timeout_seconds} seconds")
        except cells.NotebookExit as exit:
            return str(exit)
        except Exception as failure:
            text = f"WorkflowException: {child['path']} FAILED: {type(failure).__name__}: {failure}"
            raise error(ExecutionError, "NOTEBOOK_RUN_FAILED", text) from failure
        finally:
            engine.call("leaveChildSession")
        return None
