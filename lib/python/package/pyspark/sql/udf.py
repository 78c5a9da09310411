import functools
from collections.abc import Callable
from typing import Any, Self

from _lab import engine
from pyspark.errors import lacking, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._decode import collector_paused, decode_column
from pyspark.sql._encode import encode_column
from pyspark.sql._parts import PartReader, PartWriter
from pyspark.sql._plan import Node, node, text_of
from pyspark.sql.column import Column, ColumnOrName, column_node
from pyspark.sql.types import DataType, StringType
from pyspark.sql.types.nested import parse_type, type_spec


class UserDefinedFunction:
    def __init__(
        self, func: Callable[..., Any], returnType: DataType | str | None = None, name: str | None = None
    ) -> None:
        if not callable(func):
            raise wrong_type("NOT_CALLABLE", "func", "a callable", func)
        if not isinstance(returnType, DataType | str | None):
            raise wrong_type("NOT_DATATYPE_OR_STR", "returnType", "a DataType or str", returnType)
        functools.update_wrapper(self, func, updated=())
        self.func = func
        self.deterministic = True
        self._return_type = StringType() if returnType is None else returnType
        self._name = name or getattr(func, "__name__", type(func).__name__)
        self._callbacks: dict[tuple[str, ...], int] = {}

    @property
    def returnType(self) -> DataType:
        return parse_type(self._return_type)

    def asNondeterministic(self) -> Self:
        self.deterministic = False
        return self

    def __call__(self, *args: ColumnOrName, **kwargs: ColumnOrName) -> Column:
        columns = [column_node(arg) for arg in (*args, *kwargs.values())]
        return Column(node("pythonUdf", udf=self._definition(tuple(kwargs)), args=columns))

    def _definition(self, keywords: tuple[str, ...] = ()) -> Node:
        """`keywords` name the last arguments."""
        if keywords not in self._callbacks:
            self._callbacks[keywords] = engine.register(functools.partial(self._run, keywords))
        return {
            "callback": self._callbacks[keywords],
            "name": self._name,
            "returnType": type_spec(self._return_type),
            "keywords": list(keywords),
        }

    def _run(self, keywords: tuple[str, ...], types: list[Node], count: int, returns: Node, columns: bytes) -> bytes:
        def with_keywords(*values: Any) -> Any:
            return self.func(*values[: -len(keywords)], **dict(zip(keywords, values[-len(keywords) :], strict=True)))

        received, answer = PartReader(columns), PartWriter()
        with collector_paused():
            arguments = [decode_column(received, spec, count) for spec in types]
        func = with_keywords if keywords else self.func
        results = list(map(func, *arguments)) if arguments else [func() for _ in range(count)]
        if len(results) < count:
            # `list` took the function's exception for the end of the rows.
            raise StopIteration("raised by the function")
        with collector_paused():
            encode_column(answer, returns, results, None)
        return answer.finish()


class UDFRegistration:
    def register(
        self, name: str, f: Callable[..., Any], returnType: DataType | str | None = None
    ) -> UserDefinedFunction:
        if isinstance(f, UserDefinedFunction):
            f, returnType = f.func, f._return_type
        udf = UserDefinedFunction(f, returnType, text_of(name, "name"))
        request("registerUdf", udf=udf._definition())
        return udf

    registerJavaFunction = registerJavaUDAF = lacking("functions written in Java or Scala")
