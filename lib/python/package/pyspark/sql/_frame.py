"""What a DataFrame is: a plan, its schema, and the actions that run it."""

import itertools
import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self

from _lab import output
from pyspark.errors import AnalysisException, IllegalArgumentException, PySparkValueError, error, wrong_type
from pyspark.sql._bridge import adopt, request
from pyspark.sql._decode import decode_rows
from pyspark.sql._local import literal
from pyspark.sql._parts import PartReader
from pyspark.sql._plan import Node, has_outer_reference, int_of, new_seed, node
from pyspark.sql.types import Row, StructType
from pyspark.sql.types.nested import from_spec

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession

PANDAS_ADVICE = "pandas and Arrow are not available here: use DataFrame methods, collect() or a plain udf."

_EXPLAIN_MODES = ("simple", "extended", "codegen", "cost", "formatted")

_ids = itertools.count(1)


class Frame:
    _first_collected_at: int | None = None
    _shared_schema: StructType | None = None

    def __init__(self, plan: Node, analysis: Node | None = None) -> None:
        self._plan: Node = _Identified(plan, next(_ids))
        self._known_analysis = analysis

    @classmethod
    def _opened(cls, opened: Node) -> Self:
        """The DataFrame for an engine's `OpenedFrame`."""
        return cls(adopt(opened["relation"]), opened.get("analysis"))

    @classmethod
    def _checked(cls, plan: Node) -> Self:
        """Classic compute reports a wrong name here; serverless compute, when the DataFrame is used."""
        frame = cls(plan)
        try:
            frame._known_analysis = analysis = request("checkFrame", relation=frame._plan)
            if analysis and "variables" in analysis:
                frame._plan["variables"] = analysis["variables"]
        except AnalysisException:
            if not has_outer_reference(plan):
                raise
        return frame

    def _then(self, kind: str, /, **fields: Any) -> Self:
        return self._checked(node(kind, input=self._plan, **fields))

    @property
    def _analysis(self) -> Node:
        if self._known_analysis is None:
            self._known_analysis = analysis = request("analyzeFrame", relation=self._plan)
            return analysis
        return self._known_analysis

    @property
    def sparkSession(self) -> "SparkSession":
        from pyspark.sql.session import SparkSession

        return SparkSession.active()

    @property
    def schema(self) -> StructType:
        """One object on classic compute, whose changes show in `columns`. A copy on serverless compute."""
        schema = from_spec(self._analysis["schema"]) if self._shared_schema is None else self._shared_schema
        if self._shared_schema is None and request("hasJvm"):
            self._shared_schema = schema
        return schema

    @property
    def columns(self) -> list[str]:
        if self._shared_schema is not None:
            return [field.name for field in self._shared_schema]
        return [field["name"] for field in self._analysis["schema"]["fields"]]

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(field.name, field.dataType.simpleString()) for field in self.schema]

    @property
    def isStreaming(self) -> bool:
        return self._analysis["isStreaming"]

    def printSchema(self, level: int | None = None) -> None:
        print(from_spec(self._analysis["schema"]).treeString(level))

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        if extended is not None and mode is not None:
            raise error(PySparkValueError, "CANNOT_SET_TOGETHER", "extended and mode should not be set together.")
        chosen = extended if isinstance(extended, str) else mode
        if chosen is not None and chosen.lower() not in _EXPLAIN_MODES:
            raise IllegalArgumentException(f"Unknown explain mode: {chosen}. Use one of {', '.join(_EXPLAIN_MODES)}.")
        print(self._execute(node("explain", query=self._plan)).collect()[0][0])

    @classmethod
    def _execute(cls, statement: Node) -> Self:
        return cls._opened(request("executeStatement", statement=statement))

    def collect(self) -> list[Row]:
        rows, self._first_collected_at = _collect_at(self._plan, self._first_collected_at)
        return rows

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        return iter(self.collect())

    def take(self, num: int) -> list[Row]:
        return _collect(node("limit", input=self._plan, count=literal(int_of(num, "num"))))

    def tail(self, num: int) -> list[Row]:
        return _collect(node("tail", input=self._plan, count=literal(int_of(num, "num"))))

    def head(self, n: int | None = None) -> Any:
        return self.first() if n is None else self.take(n)

    def first(self) -> Row | None:
        return next(iter(self.take(1)), None)

    def count(self) -> int:
        return request("countRows", relation=self._plan)

    def isEmpty(self) -> bool:
        return request("countRows", relation=node("limit", input=self._plan, count=literal(1))) == 0

    def foreach(self, f: Callable[[Row], object]) -> None:
        for row in self.collect():
            f(row)

    def foreachPartition(self, f: Callable[[Iterator[Row]], object]) -> None:
        f(self.toLocalIterator())

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        if not isinstance(n, int) or isinstance(n, bool):
            raise wrong_type("NOT_INT", "n", "an int", n)
        if not isinstance(vertical, bool):
            raise wrong_type("NOT_BOOL", "vertical", "a bool", vertical)
        try:
            width = 20 if truncate is True else int(truncate)
        except ValueError:
            raise wrong_type("NOT_BOOL", "truncate", "a bool", truncate) from None
        print(request("showRows", relation=self._plan, count=n, truncate=width, vertical=vertical))

    def display(self, **options: Any) -> None:
        if self.isStreaming:
            from pyspark.sql.streaming.readwriter import display_stream

            display_stream(self._plan, options)
        else:
            output.emit({"kind": "table", "table": request("displayRows", relation=self._plan)})

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{name}: {kind}' for name, kind in self.dtypes)}]"


class _Identified(dict[str, Any]):
    """`plan` with a DataFrame's id and seed. It keeps `plan` itself too, since held rows last only while that does."""

    def __init__(self, plan: Node, frame_id: int) -> None:
        super().__init__(plan, id=frame_id)
        self.setdefault("frameSeed", new_seed())
        self._original = plan


def _collect(plan: Node) -> list[Row]:
    return _collect_at(plan, None)[0]


def _collect_at(plan: Node, first_collected_at: int | None) -> tuple[list[Row], int]:
    """The rows, and the time that the query's clock showed."""
    parts = PartReader(request("collectColumns", relation=plan, firstCollectedAt=first_collected_at))
    header = json.loads(parts.next_text())
    return decode_rows(parts, header["schema"], header["count"]), header["collectedAt"]
