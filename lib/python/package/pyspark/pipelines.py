"""Importing works, so that the refusal names the decorator at the line that uses it."""

from typing import NoReturn

from pyspark.errors import not_supported


def __getattr__(name: str) -> NoReturn:
    if name.startswith("__"):
        raise AttributeError(name)
    raise not_supported(
        f"Python pipeline definitions ({name})",
        "Use CREATE OR REFRESH STREAMING TABLE in a SQL cell, or writeStream.",
    )
