from typing import Any

from _lab import host
from _lab.dbutils.files import FileSystem
from _lab.dbutils.notebook import Notebook
from _lab.dbutils.utility import Utility
from _lab.dbutils.widgets import Widgets
from pyspark.errors import not_supported


class Library(Utility):
    """The Python process."""

    def restartPython(self) -> None:
        """Clears every variable once this cell has ended."""
        host.current.requestRestart()


class DBUtils(Utility):
    """Utilities for files, widgets and other notebooks."""

    def __init__(self, spark: object = None) -> None:
        self.fs = FileSystem()
        self.widgets = Widgets()
        self.notebook = Notebook(self)
        self.library = Library()

    def __getattr__(self, name: str) -> Any:
        if name in ("secrets", "credentials", "jobs", "data", "api", "entry_point"):
            raise not_supported(f"dbutils.{name}", "It needs a Databricks workspace.")
        raise AttributeError(f"'DBUtils' object has no attribute '{name}'", name=name, obj=self)
