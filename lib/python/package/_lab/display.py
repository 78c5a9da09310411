from typing import Any

from _lab import output
from pyspark.sql import DataFrame, SparkSession


def display(value: Any = None, *_: Any, **options: Any) -> None:
    """Shows a DataFrame, or a list of rows such as `dbutils.fs.ls` gives, as a grid."""
    if isinstance(value, list) and value and all(isinstance(item, tuple | dict) for item in value):
        value = SparkSession.active().createDataFrame(value)
    if isinstance(value, DataFrame):
        value.display(**options)
    else:
        output.emit({"kind": "result", "text": output.pretty(value)})


def displayHTML(html: str) -> None:
    """Shows HTML in a frame that can reach neither the notebook nor the network."""
    output.emit({"kind": "html", "html": str(html)})
