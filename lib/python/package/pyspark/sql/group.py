from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyspark.errors import UnsupportedOperationException, error, lacking
from pyspark.sql._bridge import request
from pyspark.sql._frame import PANDAS_ADVICE
from pyspark.sql._plan import Node, call, present, text_of, texts_of
from pyspark.sql.column import Column, column_node, value_node

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_KINDS = {"plain": "GroupBy", "rollup": "RollUp", "cube": "Cube", "sets": "GroupingSets"}


def _numeric(name: str) -> Callable[..., "DataFrame"]:
    def aggregate(self: "GroupedData", *cols: str) -> "DataFrame":
        return self._df._then(
            "numericAggregate",
            grouping=self._grouping,
            pivot=self._pivot,
            name=name,
            columns=texts_of(cols, "cols"),
        )

    return aggregate


class GroupedData:
    def __init__(self, df: "DataFrame", grouping: Node, pivot: Node | None = None) -> None:
        self._df = df
        self._grouping = grouping
        self._pivot = pivot

    def __repr__(self) -> str:
        keys = ", ".join(request("expressionText", expression=key) for key in self._grouping["keys"])
        fields = [f"{name}: {kind}" for name, kind in self._df.dtypes]
        more = len(fields) - 2
        rest = f" ... {more} more field{'s' if more > 1 else ''}" if more > 0 else ""
        kind = "Pivot" if self._pivot else _KINDS[self._grouping["kind"]]
        return f"GroupedData[grouping expressions: [{keys}], value: [{', '.join(fields[:2])}{rest}], type: {kind}]"

    def agg(self, *exprs: Column | dict[str, str]) -> "DataFrame":
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            entries = [texts_of(entry, "exprs") for entry in exprs[0].items()]
            return self._df._then("dictAggregate", grouping=self._grouping, pivot=self._pivot, entries=entries)
        items = [expr._node for expr in exprs if isinstance(expr, Column)]
        if not exprs or len(items) < len(exprs):
            raise AssertionError("all exprs should be Column" if exprs else "exprs should not be empty")
        return self._df._then("aggregate", grouping=self._grouping, pivot=self._pivot, items=items)

    def count(self) -> "DataFrame":
        return self.agg(Column(call("count", value_node(1))).alias("count"))

    sum, min, max = _numeric("sum"), _numeric("min"), _numeric("max")
    avg = mean = _numeric("avg")

    def pivot(self, pivot_col: str, values: list[Any] | None = None) -> "GroupedData":
        if self._pivot is not None:
            raise error(
                UnsupportedOperationException,
                "REPEATED_CLAUSE",
                "The PIVOT clause may be used at most once per SUBQUERY operation.",
            )
        if self._grouping["kind"] != "plain":
            raise error(
                UnsupportedOperationException,
                "UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY",
                "PIVOT needs a plain groupBy before it.",
            )
        text_of(pivot_col, "pivot_col")
        if values is None:
            self._df.select(pivot_col)  # Classic compute reports a wrong name here.
        listed = None if values is None else [value_node(value) for value in values]
        return GroupedData(self._df, self._grouping, present(column=column_node(pivot_col), values=listed))

    apply = lacking("GroupedData.apply", PANDAS_ADVICE)
    applyInArrow = lacking("GroupedData.applyInArrow", PANDAS_ADVICE)
    applyInPandas = lacking("GroupedData.applyInPandas", PANDAS_ADVICE)
    applyInPandasWithState = lacking("GroupedData.applyInPandasWithState", PANDAS_ADVICE)
    cogroup = lacking("GroupedData.cogroup", PANDAS_ADVICE)
    transformWithState = lacking("GroupedData.transformWithState")
    transformWithStateInPandas = lacking("GroupedData.transformWithStateInPandas", PANDAS_ADVICE)
