"""Missing values and statistics."""

from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError, error, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._local import literal
from pyspark.sql._plan import Node, call, listed, names_of, node, spread, text_of
from pyspark.sql._transforms import Transforms
from pyspark.sql.column import Column, ColumnOrName, column_node, value_node
from pyspark.sql.types import NumericType

type Subset = str | list[str] | tuple[str, ...] | None

_NO_VALUE: Any = object()
_SUMMARY = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"]


def _as_double(name: str) -> Column:
    return Column(column_node(name)).cast("double")


def _family(value: object) -> type:
    return float if type(value) is int else type(value)


class Statistics(Transforms):
    def dropna(self, how: str = "any", thresh: int | None = None, subset: Subset = None) -> Self:
        if how not in ("any", "all"):
            raise error(
                PySparkValueError, "VALUE_NOT_ANY_OR_ALL", f"Value for `how` must be 'any' or 'all', got '{how}'."
            )
        return self._then("dropNulls", how=how, threshold=thresh, subset=names_of(subset))

    def fillna(self, value: Any, subset: Subset = None) -> Self:
        if isinstance(value, dict):
            for each in value.values():
                if not isinstance(each, bool | int | float | str):
                    kind = Py4JJavaError if each is None else IllegalArgumentException
                    raise kind(f"Unsupported value type {type(each).__name__} ({each}).")
            return self._then(
                "fillNulls", byColumn=[[text_of(name, "value"), literal(each)] for name, each in value.items()]
            )
        if not isinstance(value, bool | int | float | str):
            raise wrong_type(
                "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR", "value", "a bool, dict, float, int or str", value
            )
        return self._then("fillNulls", value=literal(value), subset=names_of(subset))

    def replace(self, to_replace: Any, value: Any = _NO_VALUE, subset: Subset = None) -> Self:
        if not isinstance(to_replace, bool | dict | float | int | list | str | tuple):
            condition = "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_LIST_OR_STR_OR_TUPLE"
            raise wrong_type(condition, "to_replace", "a bool, number, str, list or dict", to_replace)
        if isinstance(to_replace, dict):
            pairs = list(to_replace.items())
        elif value is _NO_VALUE:
            raise error(
                PySparkTypeError, "ARGUMENT_REQUIRED", "Argument `value` is required when `to_replace` is not dict."
            )
        else:
            olds = spread([to_replace])
            news = list(value) if isinstance(value, list | tuple) else [value] * len(olds)
            if len(olds) != len(news):
                text = f"to_replace and value should be of the same length, got {len(olds)} and {len(news)}."
                raise error(PySparkValueError, "LENGTH_SHOULD_BE_THE_SAME", text)
            pairs = list(zip(olds, news, strict=True))
        if len({_family(old) for old, _ in pairs} | {_family(new) for _, new in pairs if new is not None}) > 1:
            raise error(PySparkValueError, "MIXED_TYPE_REPLACEMENT", "Mixed type replacements are not supported.")
        return self._then(
            "replace", replacements=[[literal(old), literal(new)] for old, new in pairs], subset=names_of(subset)
        )

    def describe(self, *cols: str | list[str]) -> Self:
        return self._then(
            "summary",
            statistics=[each for each in _SUMMARY if "%" not in each],
            columns=[text_of(col, "cols") for col in listed(cols)] or None,
        )

    def summary(self, *statistics: str) -> Self:
        return self._then("summary", statistics=spread(statistics) or _SUMMARY)

    def crosstab(self, col1: str, col2: str) -> Self:
        return self._then("crosstab", row=col1, column=text_of(col2, "col2"))

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if method not in (None, "pearson"):
            raise error(
                PySparkValueError,
                "VALUE_NOT_PEARSON",
                f"Value for `method` only supports the 'pearson', got '{method}'.",
            )
        return self._pairwise("corr", col1, col2, float("nan"))

    def cov(self, col1: str, col2: str) -> float:
        return self._pairwise("covar_samp", col1, col2, 0.0)

    def _pairwise(self, name: str, col1: str, col2: str, undefined: float) -> float:
        """Unlike the SQL aggregates, these count a null as zero."""
        self._require_numbers([col1, col2])
        args = [call("coalesce", _as_double(col)._node, literal(0.0)) for col in (col1, col2)]
        [result] = self._aggregates([call(name, *args)])
        return undefined if result is None else result

    def approxQuantile(
        self, col: str | list[str] | tuple[str, ...], probabilities: list[float], relativeError: float
    ) -> Any:
        if not isinstance(probabilities, list | tuple):
            raise wrong_type("NOT_LIST_OR_TUPLE", "probabilities", "a list or tuple", probabilities)
        for each in probabilities:
            if not isinstance(each, float | int) or not 0 <= each <= 1:
                raise wrong_type("NOT_LIST_OF_FLOAT_OR_INT", "probabilities", "numbers from 0 to 1", each)
        if relativeError < 0:
            raise error(PySparkValueError, "NEGATIVE_VALUE", "Value for `relativeError` must be 0 or more.")
        self._require_numbers(spread([col]))
        accuracy = literal(min(round(1 / relativeError), 2**31 - 1) if relativeError else 2**31 - 1)
        fractions = value_node([float(each) for each in probabilities])
        numbers = [call("nanvl", _as_double(name)._node, literal(None)) for name in spread([col])]
        results = [
            each or []
            for each in self._aggregates([call("percentile_approx", n, fractions, accuracy) for n in numbers])
        ]
        return results[0] if isinstance(col, str) else results

    def _require_numbers(self, names: list[str]) -> None:
        for field in self.select(*names).schema:
            if not isinstance(field.dataType, NumericType):
                kind = field.dataType.simpleString()
                raise IllegalArgumentException(f"requirement failed: `{field.name}` must be numeric, but is {kind}.")

    def _aggregates(self, items: list[Node]) -> tuple[Any, ...]:
        return self._then("aggregate", grouping=node("plain", keys=[]), items=items).collect()[0]

    def sampleBy(self, col: ColumnOrName, fractions: dict[Any, float], seed: int | None = None) -> Self:
        for key, share in fractions.items():
            if not isinstance(key, float | int | str):
                raise wrong_type("DISALLOWED_TYPE_FOR_CONTAINER", "fractions", "keyed by numbers or strings", key)
            if not 0 <= share <= 1:
                raise IllegalArgumentException(f"requirement failed: Fractions must be in [0, 1], but got {share}.")
        draw = Column(call("rand") if seed is None else call("rand", literal(seed)))
        branches = [
            {"when": Column(column_node(col)).eqNullSafe(key)._node, "then": literal(float(share))}
            for key, share in fractions.items()
        ]
        return self.filter(
            draw < Column(node("case", branches=branches, otherwise=literal(0.0)) if branches else literal(0.0))
        )

    def freqItems(self, cols: list[str] | tuple[str, ...], support: float | None = None) -> Self:
        if not isinstance(cols, list | tuple):
            raise wrong_type("NOT_LIST_OR_TUPLE", "cols", "a list or tuple", cols)
        names, support = [text_of(col, "cols") for col in cols], support or 0.01
        if not 1e-4 <= support <= 1:
            raise IllegalArgumentException(f"requirement failed: Support must be in [1e-4, 1], but got {support}.")
        return type(self)(request("frequentItems", relation=self.select(*names)._plan, names=names, support=support))

    @property
    def na(self) -> "DataFrameNaFunctions":
        return DataFrameNaFunctions(self)

    @property
    def stat(self) -> "DataFrameStatFunctions":
        return DataFrameStatFunctions(self)


class DataFrameNaFunctions:
    def __init__(self, df: Statistics) -> None:
        self.drop, self.fill, self.replace = df.dropna, df.fillna, df.replace


class DataFrameStatFunctions:
    def __init__(self, df: Statistics) -> None:
        self.approxQuantile, self.corr, self.cov = df.approxQuantile, df.corr, df.cov
        self.crosstab, self.freqItems, self.sampleBy = df.crosstab, df.freqItems, df.sampleBy
