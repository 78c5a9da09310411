from collections.abc import Callable
from typing import Any, Self

from _lab import engine
from pyspark.errors import AnalysisException, PySparkAttributeError, PySparkValueError, error, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._options import Reader, Writer
from pyspark.sql._plan import Node, node, option_text, present
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.streaming.query import StreamingQuery

#: The plans of streams by run, which keeps the held rows that they join alive.
_running_plans: dict[str, Node] = {}


def _start(method: str, **spec: Any) -> StreamingQuery:
    for run in _running_plans.keys() - {handle["runId"] for handle in request("activeStreams")}:
        del _running_plans[run]
    query = StreamingQuery(request(method, **spec))
    _running_plans[query.runId] = spec["input"]
    return query


def _trigger(**choices: Any) -> Node:
    chosen = {kind: value for kind, value in choices.items() if value is not None}
    if len(chosen) != 1:
        raise error(PySparkValueError, "ONLY_ALLOW_SINGLE_TRIGGER", "Only a single trigger is allowed.")
    [(kind, value)] = chosen.items()
    if kind in ("once", "availableNow"):
        if value is not True:
            raise error(PySparkValueError, "VALUE_NOT_TRUE", f"Value for `{kind}` must be True, got '{value}'.")
        return node(kind)
    if not isinstance(value, str) or not value.strip():
        raise error(
            PySparkValueError,
            "VALUE_NOT_NON_EMPTY_STR",
            f"Value for `{kind}` must be a non-empty string, got '{value}'.",
        )
    request("checkTriggerInterval", text=value.strip())
    return node(kind, interval=value.strip())


def _write_rows(writer: Any, rows: DataFrame, batch_id: int) -> None:
    """Takes a `foreach` writer through one batch, which has a single partition."""
    is_open = writer.open(0, batch_id) if hasattr(writer, "open") else True
    failure = None
    try:
        if is_open:
            rows.foreach(writer.process)
    except Exception as raised:
        failure = raised
        raise
    finally:
        if hasattr(writer, "close"):
            writer.close(failure)


def display_stream(plan: Node, options: dict[str, Any]) -> None:
    trigger = options.pop("trigger", None)
    texts = {key: option_text(value) for key, value in options.items() if value is not None}
    _start("displayStream", input=plan, options=texts, trigger=trigger and _trigger(**trigger))


class DataStreamReader(Reader):
    _is_streaming = True


class DataStreamWriter(Writer):
    def __init__(self, df: DataFrame) -> None:
        if not df.isStreaming:
            text = "`writeStream` can be called only on streaming Dataset/DataFrame."
            raise error(AnalysisException, "WRITE_STREAM_NOT_ALLOWED", text)
        super().__init__(df)
        self._stream: Node = {}

    def outputMode(self, outputMode: str) -> Self:
        self._stream["outputMode"] = request("checkOutputMode", text=str(outputMode))
        return self

    def queryName(self, queryName: str) -> Self:
        if not isinstance(queryName, str) or not queryName.strip():
            text = f"Value for `queryName` must be a non-empty string, got '{queryName}'."
            raise error(PySparkValueError, "VALUE_NOT_NON_EMPTY_STR", text)
        self._stream["queryName"] = queryName
        return self

    def trigger(
        self,
        *,
        processingTime: str | None = None,
        once: bool | None = None,
        continuous: str | None = None,
        availableNow: bool | None = None,
    ) -> Self:
        self._stream["trigger"] = _trigger(
            processingTime=processingTime, once=once, continuous=continuous, availableNow=availableNow
        )
        return self

    def foreachBatch(self, func: Callable[[DataFrame, int], object]) -> Self:
        if not callable(func):
            raise wrong_type("NOT_CALLABLE", "func", "a callable", func)

        def run_batch(rows: Node, batch_id: int) -> None:
            func(DataFrame(rows), batch_id)

        self._stream["foreachBatch"] = engine.register(run_batch)
        return self

    def foreach(self, f: Any) -> Self:
        if callable(f):
            return self.foreachBatch(lambda rows, _: rows.foreach(f))
        if not callable(getattr(f, "process", None)):
            raise error(PySparkAttributeError, "ATTRIBUTE_NOT_CALLABLE", "Attribute `process` in `f` is not callable.")
        return self.foreachBatch(lambda rows, batch_id: _write_rows(f, rows, batch_id))

    def start(
        self,
        path: str | None = None,
        format: str | None = None,
        outputMode: str | None = None,
        partitionBy: Any = None,
        queryName: str | None = None,
        **options: object,
    ) -> StreamingQuery:
        target = None if path is None else {"path": str(path)}
        return self._begin(target, outputMode, queryName, self._settings(format, partitionBy, options))

    def toTable(
        self,
        tableName: str,
        format: str | None = None,
        outputMode: str | None = None,
        partitionBy: Any = None,
        queryName: str | None = None,
        **options: object,
    ) -> StreamingQuery:
        return self._begin(
            present(table=tableName), outputMode, queryName, self._settings(format, partitionBy, options)
        )

    table = toTable

    def _begin(
        self, target: Node | None, outputMode: str | None, queryName: str | None, settings: Node
    ) -> StreamingQuery:
        if outputMode is not None:
            self.outputMode(outputMode)
        if queryName is not None:
            self.queryName(queryName)
        return _start("startStream", target=target, **self._stream, **settings)
