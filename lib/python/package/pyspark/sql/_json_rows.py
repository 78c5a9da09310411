from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from pyspark.core import RDD_ADVICE
from pyspark.errors import not_supported
from pyspark.sql._frame import Frame


class JsonRows:
    """What `toJSON()` gives in place of an RDD: its actions, and `map`."""

    def __init__(self, texts: Frame, convert: Callable[[str], Any]) -> None:
        self._texts = texts
        self._convert = convert

    def map(self, f: Callable[[Any], Any], preservesPartitioning: bool = False) -> "JsonRows":
        return JsonRows(self._texts, lambda text: f(self._convert(text)))

    def collect(self) -> list[Any]:
        return [self._convert(text) for (text,) in self._texts.collect()]

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        return iter(self.collect())

    def take(self, num: int) -> list[Any]:
        return [self._convert(text) for (text,) in self._texts.take(max(num, 0))]

    def first(self) -> Any:
        for value in self.take(1):
            return value
        raise ValueError("RDD is empty")

    def count(self) -> int:
        return len(self.collect())

    def isEmpty(self) -> bool:
        return not self.take(1)

    def foreach(self, f: Callable[[Any], object]) -> None:
        self.map(f).collect()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise not_supported(f"RDDs (toJSON().{name})", RDD_ADVICE)
