"""Runs the steps that lib/kernel/steps.ts makes of a cell."""

import ast
import contextlib
import linecache
import os
import posixpath
from collections.abc import Iterator
from typing import Any

from _lab import engine
from _lab.display import display, displayHTML
from _lab.tracebacks import CELL_PREFIX
from pyspark.errors import from_engine
from pyspark.sql import DataFrame, SparkSession

type Step = dict[str, Any]

# The paths of the notebooks that are running: the open one, then each `dbutils.notebook.run`.
trail: list[str] = []


class NotebookExit(Exception):
    """`dbutils.notebook.exit`. As on Databricks, `except Exception` catches it."""


def notebook_globals(dbutils: object) -> dict[str, Any]:
    spark = SparkSession.active()
    names = {"spark": spark, "dbutils": dbutils, "display": display, "displayHTML": displayHTML}
    return {"__name__": "__main__", "sql": spark.sql, "table": spark.table, "sc": spark.sparkContext, **names}


@contextlib.contextmanager
def in_notebook(path: str) -> Iterator[None]:
    trail.append(path)
    try:
        yield
    finally:
        trail.pop()


def enter_folder_of(notebook_path: str) -> None:
    """As on Databricks, relative paths start beside the notebook."""
    with contextlib.suppress(OSError):
        os.chdir("/Workspace")
        os.chdir("/Workspace" + posixpath.dirname(notebook_path))


def file_name(step: Step, number: int) -> str:
    return f"{CELL_PREFIX} run {number} of {step['file']}>" if "file" in step else f"{CELL_PREFIX} run {number}>"


def run_python(source: str, file: str, names: dict[str, Any]) -> Any:
    """Gives the value of the last line when it is an expression with no semicolon after it."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    module = ast.parse(source, file)
    if "_sqldf" in source and (result := engine.call("temporaryView", name="_sqldf")):
        names["_sqldf"] = DataFrame(result)
    last = module.body[-1] if module.body and not source.rstrip().endswith(";") else None
    if not isinstance(last, ast.Expr):
        return exec(compile(module, file, "exec", dont_inherit=True), names)
    module.body.pop()
    exec(compile(module, file, "exec", dont_inherit=True), names)
    return eval(compile(ast.Expression(last.value), file, "eval", dont_inherit=True), names)


def run_step(step: Step, file: str, names: dict[str, Any]) -> Any:
    match step["kind"]:
        case "python":
            return run_python(step["source"], file, names)
        case "fs":
            return names["dbutils"].fs._run_magic(step["command"])
        case "sql":
            engine.call("runSqlCell", text=step["source"])
        case "setWidget":
            engine.call("setWidget", name=step["name"], value=step["value"])
        case "fail":
            raise from_engine(step["error"])
    return None
