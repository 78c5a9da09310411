"""Python table functions. Each is a UDF from all the rows of a partition to all the rows that it yields for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkRuntimeError,
    PySparkTypeError,
    error,
    lacking_names,
    not_supported,
)
from pyspark.sql._plan import call, has_outer_reference, listed, node
from pyspark.sql.column import Column, ColumnOrName, column_node
from pyspark.sql.types import ArrayType, Row, StructType
from pyspark.sql.types.nested import parse_type
from pyspark.sql.udf import UserDefinedFunction

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

__getattr__ = lacking_names(
    __name__,
    "AnalyzeArgument AnalyzeResult OrderingColumn PartitioningColumn SelectedColumn SkipRestOfInputTableException",
)


@dataclass(frozen=True, eq=False)
class TableArg:
    """A DataFrame as the argument of a table function."""

    _frame: "DataFrame"
    #: None until a partitioning is chosen, and empty for a single partition.
    _keys: tuple[ColumnOrName, ...] | None = None
    _order: tuple[ColumnOrName, ...] = ()

    def partitionBy(self, *cols: ColumnOrName) -> Self:
        return self._partitioned(tuple(listed(cols)))

    def withSinglePartition(self) -> Self:
        return self._partitioned(())

    def orderBy(self, *cols: ColumnOrName) -> Self:
        if self._keys is None:
            raise IllegalArgumentException("Please call partitionBy() or withSinglePartition() before orderBy().")
        return replace(self, _order=tuple(listed(cols)))

    def _partitioned(self, keys: tuple[ColumnOrName, ...]) -> Self:
        if self._keys is not None:
            raise IllegalArgumentException("Call only one of partitionBy() and withSinglePartition(), and only once.")
        return replace(self, _keys=keys)


class UserDefinedTableFunction:
    def __init__(self, func: type, returnType: StructType | str | None) -> None:
        if not isinstance(func, type):
            raise error(PySparkTypeError, "INVALID_UDTF_HANDLER_TYPE", "A table function must be a class.")
        if not hasattr(func, "eval"):
            raise error(PySparkAttributeError, "INVALID_UDTF_NO_EVAL", f"{func.__name__} needs an `eval` method.")
        if hasattr(func, "analyze"):
            raise not_supported("a table function with an `analyze` method", "Give its returnType.")
        if returnType is None:
            raise error(PySparkAttributeError, "INVALID_UDTF_RETURN_TYPE", f"{func.__name__} needs a returnType.")
        self.func = func
        self._return_type = returnType

    @property
    def returnType(self) -> StructType:
        columns = parse_type(self._return_type)
        if not isinstance(columns, StructType):
            raise error(PySparkTypeError, "UDTF_RETURN_TYPE_MISMATCH", "The returnType must name columns: `a INT`.")
        return columns

    def __call__(self, *args: ColumnOrName | TableArg, **kwargs: ColumnOrName | TableArg) -> "DataFrame":
        from pyspark.sql import SparkSession

        given = [*args, *kwargs.values()]
        tables = [each for each in given if isinstance(each, TableArg)]
        if len(tables) > 1:
            raise not_supported("a table function with several table arguments")
        constants = [column_node(each) for each in given if not isinstance(each, TableArg)]
        if any(map(has_outer_reference, constants)):
            raise not_supported(
                "a table function in a lateral join", "Use a UDF that returns an array, and explode it."
            )
        # The other arguments cannot see a table's columns, so they must make sense without any.
        one_row = SparkSession.active().range(1).select().select(*map(Column, constants))
        table = tables[0] if tables else one_row.asTable()
        keys = table._keys or ()
        values = [call("struct", node("star")) if isinstance(each, TableArg) else column_node(each) for each in given]
        rows = table._frame.orderBy(*keys, *table._order) if keys or table._order else table._frame
        calls = Column(call("collect_list", call("struct", *values))).alias("__calls")
        columns = self.returnType
        run = UserDefinedFunction(lambda calls: self._run(calls, tuple(kwargs), len(columns)), ArrayType(columns))
        partitions = rows.groupBy(*keys).agg(calls).where("size(__calls) > 0")
        return partitions.select(Column(call("inline", column_node(run("__calls")))))

    def _run(self, calls: list[Row], keywords: tuple[str, ...], width: int) -> list[Any]:
        """`keywords` name the last arguments of each call."""
        instance, rows = self.func(), []
        try:
            for values in calls:
                split = len(values) - len(keywords)
                named = dict(zip(keywords, values[split:], strict=True))
                rows += _checked(instance.eval(*values[:split], **named), width)
            if hasattr(instance, "terminate"):
                rows += _checked(instance.terminate(), width)
        finally:
            if hasattr(instance, "cleanup"):
                instance.cleanup()
        return rows


def _checked(yielded: Iterable[Any] | None, width: int) -> list[Any]:
    rows = [(None,) * width if row is None else row for row in (() if yielded is None else yielded)]
    for row in rows:
        if not isinstance(row, tuple | list):
            raise error(
                PySparkRuntimeError, "UDTF_INVALID_OUTPUT_ROW_TYPE", f"Yield a tuple for each row, not {row!r}."
            )
        if len(row) != width:
            text = f"The returnType has {width} columns, but a row has {len(row)}."
            raise error(PySparkRuntimeError, "UDTF_RETURN_SCHEMA_MISMATCH", text)
    return rows
