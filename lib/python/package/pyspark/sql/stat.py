"""Missing values and statistics."""

from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError, error, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._local import literal
from pyspark.sql._plan import checked_text, int_of, listed, spread, text_of, texts_of
from pyspark.sql._transforms import Transforms, seed_of
from pyspark.sql.column import ColumnOrName, column_node

type Subset = str | list[str] | tuple[str, ...] | None

_NO_VALUE: Any = object()


def _names(subset: Subset, condition: str = "NOT_LIST_OR_STR_OR_TUPLE") -> list[str] | None:
    if not isinstance(subset, str | list | tuple | None):
        raise wrong_type(condition, "subset", "a list, str or tuple", subset)
    return None if subset is None else spread([subset])


def _family(value: object) -> type:
    return float if type(value) is int else type(value)


class Statistics(Transforms):
    def dropna(self, how: str | None = "any", thresh: int | None = None, subset: Subset = None) -> Self:
        if how not in ("any", "all", None):
            raise AssertionError(f"Value for `how` must be 'any' or 'all', got '{how}'.")
        return self._then(
            "dropNulls",
            how=how or "all",
            threshold=None if thresh is None else int_of(thresh, "thresh"),
            subset=_names(subset),
        )

    def fillna(self, value: Any, subset: Subset = None) -> Self:
        if isinstance(value, dict):
            for each in value.values():
                if not isinstance(each, bool | int | float | str):
                    kind = Py4JJavaError if each is None else IllegalArgumentException
                    raise kind(f"Unsupported value type {type(each).__name__} ({each}).")
            return self._then(
                "fillNulls",
                byColumn=[[text_of(name, "value", is_element=True), literal(each)] for name, each in value.items()],
            )
        if not isinstance(value, bool | int | float | str):
            raise wrong_type(
                "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR", "value", "a bool, dict, float, int or str", value
            )
        return self._then("fillNulls", value=literal(value), subset=_names(subset, "NOT_LIST_OR_TUPLE"))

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
        elif not isinstance(value, bool | float | int | list | str | tuple | None):
            condition = "NOT_BOOL_OR_FLOAT_OR_INT_OR_LIST_OR_NONE_OR_STR_OR_TUPLE"
            raise wrong_type(condition, "value", "a bool, number, str, list or None", value)
        else:
            olds = spread([to_replace])
            news = list(value) if isinstance(value, list | tuple) else [value] * len(olds)
            if len(olds) != len(news):
                text = f"to_replace and value should be of the same length, got {len(olds)} and {len(news)}."
                raise error(PySparkValueError, "LENGTH_SHOULD_BE_THE_SAME", text)
            pairs = list(dict(zip(olds, news, strict=True)).items())
        if len({_family(old) for old, _ in pairs} | {_family(new) for _, new in pairs if new is not None}) > 1:
            raise error(PySparkValueError, "MIXED_TYPE_REPLACEMENT", "Mixed type replacements are not supported.")
        return self._then(
            "replace", replacements=[[literal(old), literal(new)] for old, new in pairs], subset=_names(subset)
        )

    def describe(self, *cols: str | list[str]) -> Self:
        return self._then("describe", columns=texts_of(listed(cols), "cols"))

    def summary(self, *statistics: str) -> Self:
        return self._then("summary", statistics=spread(statistics))

    def crosstab(self, col1: str, col2: str) -> Self:
        return self._then("crosstab", row=checked_text(col1, "col1"), column=checked_text(col2, "col2"))

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if method not in (None, "pearson"):
            raise error(
                PySparkValueError,
                "VALUE_NOT_PEARSON",
                f"Value for `method` only supports the 'pearson', got '{method}'.",
            )
        return self._pairwise("corr", col1, col2)

    def cov(self, col1: str, col2: str) -> float:
        return self._pairwise("cov", col1, col2)

    def _pairwise(self, statistic: str, col1: str, col2: str) -> float:
        names = [checked_text(col1, "col1"), checked_text(col2, "col2")]
        return self._statistic("pairwiseStatistic", names, statistic=statistic).collect()[0][0]

    def _statistic(self, method: str, names: list[str], **params: object) -> Self:
        return type(self)(request(method, relation=self._plan, names=names, **params))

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
        names = [checked_text(name, "col") for name in spread([col])]
        found = self._statistic("approximateQuantiles", names, probabilities=probabilities, relativeError=relativeError)
        results = [quantiles or [] for quantiles in found.collect()[0]]
        return results[0] if isinstance(col, str) else results

    def sampleBy(self, col: ColumnOrName, fractions: dict[Any, float], seed: int | None = None) -> Self:
        for key in fractions:
            if not isinstance(key, float | int | str):
                raise wrong_type("DISALLOWED_TYPE_FOR_CONTAINER", "fractions", "keyed by numbers or strings", key)
        pairs = [[literal(key), float(share)] for key, share in fractions.items()]
        return self._then("sampleBy", column=column_node(col), fractions=pairs, seed=seed_of(seed))

    def freqItems(self, cols: list[str] | tuple[str, ...], support: float | None = None) -> Self:
        if not isinstance(cols, list | tuple):
            raise wrong_type("NOT_LIST_OR_TUPLE", "cols", "a list or tuple", cols)
        return self._statistic("frequentItems", texts_of(cols, "cols"), support=support or 0.01)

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
