"""The DataFrame methods that choose, reshape and combine rows and columns."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.errors import (
    PySparkIndexError,
    PySparkTypeError,
    PySparkValueError,
    error,
    wrong_type,
)
from pyspark.sql._bridge import request
from pyspark.sql._frame import Frame
from pyspark.sql._local import literal, wire_long
from pyspark.sql._plan import Node, call, checked_text, int_of, listed, new_seed, node, spread, text_of, texts_of
from pyspark.sql.column import Column, ColumnOrName, column_node, condition_node, scalar_node, strict_node
from pyspark.sql.types import StructType


def _join_type(how: str | None, *, is_lateral: bool = False) -> str:
    return request("parseJoinType", text=how or "inner", isLateral=is_lateral)


def seed_of(seed: int | None) -> int | str | None:
    return None if seed is None else wire_long(int(seed))


def plan_of(other: Any, argument: str = "other") -> Node:
    if not isinstance(other, Frame):
        raise AttributeError(f"Argument `{argument}` should be a DataFrame, got {type(other).__name__}.")
    return other._plan


class Transforms(Frame):
    def _own_column(self, text: str) -> Column:
        origin = self._plan["id"]
        return Column(node("star", origin=origin) if text == "*" else node("columnText", text=text, origin=origin))

    def _column_at(self, index: int) -> Column:
        return Column(node("column", parts=[self.columns[index]], origin=self._plan["id"]))

    def _keys(self, cols: tuple[Any, ...]) -> list[Node]:
        """Sort or group keys, among which an int counts columns from 1."""
        return [self._ordinal(col) if type(col) is int else column_node(col) for col in listed(cols)]

    def _ordinal(self, position: int) -> Node:
        if not 0 < abs(position) <= len(self.columns):
            raise error(
                PySparkIndexError, "INDEX_OUT_OF_RANGE" if position else "ZERO_INDEX", f"No column is at {position}."
            )
        column = self._column_at(abs(position) - 1)
        return (column if position > 0 else column.desc())._node

    def select(self, *cols: Any) -> Self:
        return self._then("project", items=[column_node(col) for col in listed(cols)])

    def selectExpr(self, *expr: str | list[str]) -> Self:
        return self._then(
            "project", items=[node("sqlExpression", text=text) for text in texts_of(listed(expr), "expr")]
        )

    def withColumn(self, colName: str, col: Column) -> Self:
        return self.withColumns({text_of(colName, "colName"): col})

    def withColumns(self, colsMap: dict[str, Column]) -> Self:
        if not isinstance(colsMap, dict):
            raise wrong_type("NOT_DICT", "colsMap", "a dict", colsMap)
        columns = [{"name": name, "value": strict_node(colsMap[name])} for name in texts_of(colsMap, "colName")]
        return self._then("withColumns", columns=columns)

    def withMetadata(self, columnName: str, metadata: Node) -> Self:
        if not isinstance(metadata, dict):
            raise wrong_type("NOT_DICT", "metadata", "a dict", metadata)
        return self._then(
            "withColumns", columns=[{"name": columnName, "value": column_node(columnName), "metadata": metadata}]
        )

    def withColumnRenamed(self, existing: str, new: str) -> Self:
        return self.withColumnsRenamed({text_of(existing, "existing"): text_of(new, "new")})

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> Self:
        if not isinstance(colsMap, dict):
            raise wrong_type("NOT_DICT", "colsMap", "a dict", colsMap)
        return self._then("renameColumns", renames=[texts_of(rename, "colsMap") for rename in colsMap.items()])

    def drop(self, *cols: ColumnOrName) -> Self:
        return self._then("drop", columns=[col if isinstance(col, str) else column_node(col) for col in cols])

    def toDF(self, *cols: str) -> Self:
        for name in cols:
            if not isinstance(name, str):
                raise wrong_type("NOT_LIST_OF_STR", "cols", "a list[str]", name)
        return self._then("toDF", names=list(cols))

    def to(self, schema: StructType) -> Self:
        return self._then("toSchema", schema=schema._spec())

    def alias(self, alias: str) -> Self:
        if not isinstance(alias, str):
            raise AssertionError("alias should be a string")
        return self._then("alias", name=alias)

    def filter(self, condition: ColumnOrName) -> Self:
        return self._then("filter", condition=condition_node(condition))

    where = filter

    def distinct(self) -> Self:
        return self._then("distinct")

    def dropDuplicates(self, subset: list[str] | None = None) -> Self:
        if subset is not None and not isinstance(subset, list | tuple):
            raise wrong_type("NOT_LIST_OR_TUPLE", "subset", "a list or tuple", subset)
        return self._then(
            "distinct", subset=None if subset is None else [checked_text(name, "subset") for name in subset]
        )

    drop_duplicates = dropDuplicates

    def limit(self, num: int) -> Self:
        return self._then("limit", count=literal(int_of(num, "num")))

    def offset(self, num: int) -> Self:
        return self._then("offset", count=literal(int_of(num, "num")))

    def sort(self, *cols: Any, ascending: bool | int | list[bool | int] = True, **ignored: Any) -> Self:
        for col in listed(cols):
            if not isinstance(col, Column | int | str):
                raise wrong_type("NOT_COLUMN_OR_INT_OR_STR", "col", "a Column, int or str", col)
        keys = self._keys(cols)
        if not cols:
            raise error(PySparkValueError, "CANNOT_BE_EMPTY", "At least one column must be specified.")
        if not isinstance(ascending, int | list):
            raise wrong_type("NOT_COLUMN_OR_INT_OR_STR", "ascending", "a bool or list", ascending)
        directions = ascending if isinstance(ascending, list) else [ascending] * len(keys)
        order = [
            key if is_ascending else Column(key).desc()._node
            for key, is_ascending in zip(keys, directions, strict=False)
        ]
        return self._then("sort", order=order)

    orderBy = sortWithinPartitions = sort

    def join(self, other: Frame, on: Any = None, how: str | None = None) -> Self:
        keys = [] if on is None else listed((on,))
        if on is not None and not keys:
            raise IndexError("list index out of range: `on` names no column. Use crossJoin to pair all rows.")
        using = texts_of(keys, "on") if keys and isinstance(keys[0], str) else None
        if not using and keys and not isinstance(keys[0], Column):
            raise AssertionError("on should be Column or list of Column")
        conditions = [] if using else list(map(scalar_node, keys))
        condition = reduce(lambda left, right: call("and", left, right), conditions) if conditions else None
        return self._checked(
            node("join", left=self._plan, right=plan_of(other), type=_join_type(how), using=using, on=condition)
        )

    def crossJoin(self, other: Frame) -> Self:
        return self.join(other, how="cross")

    def lateralJoin(self, other: Frame, on: Column | None = None, how: str | None = None) -> Self:
        condition = None if on is None else strict_node(on, "on")
        kind = _join_type(how, is_lateral=True)
        return self._checked(
            node("join", left=self._plan, right=plan_of(other), type=kind, on=condition, isLateral=True)
        )

    def _combined(self, operator: str, other: Frame, **fields: bool) -> Self:
        return self._checked(node("setOperation", operator=operator, left=self._plan, right=plan_of(other), **fields))

    def union(self, other: Frame) -> Self:
        return self._combined("union", other, all=True)

    unionAll = union

    def unionByName(self, other: Frame, allowMissingColumns: bool = False) -> Self:
        return self._combined("union", other, all=True, byName=True, allowMissingColumns=allowMissingColumns)

    def intersect(self, other: Frame) -> Self:
        return self._combined("intersect", other, all=False)

    def intersectAll(self, other: Frame) -> Self:
        return self._combined("intersect", other, all=True)

    def subtract(self, other: Frame) -> Self:
        return self._combined("except", other, all=False)

    def exceptAll(self, other: Frame) -> Self:
        return self._combined("except", other, all=True)

    def unpivot(self, ids: Any, values: Any, variableColumnName: str, valueColumnName: str) -> Self:
        if ids is None:
            raise AssertionError("ids must not be None")
        return self._then(
            "unpivot",
            ids=[column_node(col) for col in spread([ids])],
            values=None if values is None else [{"columns": [column_node(col)]} for col in spread([values])],
            nameColumn=variableColumnName,
            valueColumns=[valueColumnName],
            includeNulls=True,
        )

    melt = unpivot

    def transpose(self, indexColumn: ColumnOrName | None = None) -> Self:
        return self._then("transpose", index=None if indexColumn is None else column_node(indexColumn))

    def transform[Result](self, func: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
        result = func(self, *args, **kwargs)
        if not isinstance(result, Frame):
            raise AssertionError(f"The function should return a DataFrame, got {type(result).__name__}.")
        return result

    def sample(self, withReplacement: Any = None, fraction: Any = None, seed: int | None = None) -> Self:
        if isinstance(withReplacement, float):
            withReplacement, fraction, seed = False, withReplacement, seed if fraction is None else fraction
        if not isinstance(fraction, float):
            raise error(PySparkTypeError, "NOT_BOOL_OR_FLOAT_OR_INT", "Argument `fraction` should be a float.")
        return self._then("sample", lower=0, upper=fraction, withReplacement=bool(withReplacement), seed=seed_of(seed))

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list[Self]:
        if min(weights) < 0 or sum(weights) <= 0:
            raise error(
                PySparkValueError, "VALUE_NOT_POSITIVE", f"Value for `weights` must be positive, got '{min(weights)}'."
            )
        if not all(isinstance(weight, float) for weight in weights):
            raise Py4JJavaError("The weights of randomSplit must be floats: write 1.0, not 1.")
        shared_seed = new_seed() if seed is None else seed_of(seed)
        bounds = pairwise(total / sum(weights) for total in accumulate(weights, initial=0))
        return [
            self._then("sample", lower=lower, upper=upper, withReplacement=False, seed=shared_seed, isSplit=True)
            for lower, upper in bounds
        ]
