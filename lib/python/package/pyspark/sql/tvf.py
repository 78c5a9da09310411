"""`spark.tvf`: the table functions of SQL, called from Python."""

from collections.abc import Callable

from pyspark.errors import PySparkValueError, error
from pyspark.sql._local import literal
from pyspark.sql._plan import Node, node
from pyspark.sql.column import Column, column_node
from pyspark.sql.dataframe import DataFrame


def _rows_of(name: str, args: list[Node]) -> DataFrame:
    return DataFrame._checked(node("tableFunction", name=name, args=args, namedArgs={}))


def _table_function(name: str) -> Callable[..., DataFrame]:
    return lambda self, *cols, **named: _rows_of(name, [column_node(col) for col in (*cols, *named.values())])


class TableValuedFunction:
    def range(self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None) -> DataFrame:
        bounds = (0, start) if end is None else (start, end)
        numbers = (*bounds, step, 1 if numPartitions is None else numPartitions)
        return _rows_of("range", [literal(int(each)) for each in numbers])

    def json_tuple(self, input: Column, *fields: Column) -> DataFrame:
        if not fields:
            raise error(PySparkValueError, "CANNOT_BE_EMPTY", "At least one field must be specified.")
        return _rows_of("json_tuple", [column_node(col) for col in (input, *fields)])

    explode, explode_outer = _table_function("explode"), _table_function("explode_outer")
    posexplode, posexplode_outer = _table_function("posexplode"), _table_function("posexplode_outer")
    inline, inline_outer = _table_function("inline"), _table_function("inline_outer")
    variant_explode = _table_function("variant_explode")
    variant_explode_outer = _table_function("variant_explode_outer")
    stack, collations, sql_keywords = map(_table_function, ("stack", "collations", "sql_keywords"))
