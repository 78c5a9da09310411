import json
from typing import Any

from pyspark.errors import PySparkValueError, error, from_engine, lacking
from pyspark.sql._bridge import request
from pyspark.sql._plan import Node


class Progress(dict[str, Any]):
    """A progress report, or one of its sources or its sink: a dict whose keys are also attributes."""

    def __init__(self, report: Node) -> None:
        super().__init__(report)
        self._report = report
        for key in {"startOffset", "endOffset", "latestOffset"} & report.keys():
            self[key] = str(report[key])
        for key in {"sources", "stateOperators"} & report.keys():
            self[key] = [Progress(part) for part in report[key]]
        if "sink" in report:
            self["sink"] = Progress(report["sink"])

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    @property
    def json(self) -> str:
        return json.dumps(self._report, separators=(",", ":"))

    @property
    def prettyJson(self) -> str:
        return json.dumps(self._report, indent=2)


def _milliseconds(timeout: float | None) -> float | None:
    if timeout is not None and (not isinstance(timeout, int | float) or timeout <= 0):
        raise error(PySparkValueError, "VALUE_NOT_POSITIVE", f"Value for `timeout` must be positive, got '{timeout}'.")
    return None if timeout is None else timeout * 1000


class StreamingQuery:
    def __init__(self, handle: Node) -> None:
        self._handle = handle

    @property
    def id(self) -> str:
        return self._handle["id"]

    @property
    def runId(self) -> str:
        return self._handle["runId"]

    @property
    def name(self) -> str | None:
        return self._handle.get("name")

    @property
    def isActive(self) -> bool:
        return request("streamStatus", runId=self.runId)["isActive"]

    @property
    def status(self) -> Node:
        status = request("streamStatus", runId=self.runId)
        return {key: status[key] for key in ("message", "isDataAvailable", "isTriggerActive")}

    @property
    def recentProgress(self) -> list[Progress]:
        return [Progress(report) for report in request("streamProgress", runId=self.runId)]

    @property
    def lastProgress(self) -> Progress | None:
        return next(reversed(self.recentProgress), None)

    def awaitTermination(self, timeout: float | None = None) -> bool | None:
        has_ended = request("awaitStream", runId=self.runId, timeoutMs=_milliseconds(timeout))
        return None if timeout is None else has_ended

    def processAllAvailable(self) -> None:
        request("processAllAvailable", runId=self.runId)

    def stop(self) -> None:
        request("stopStream", runId=self.runId)

    def exception(self) -> BaseException | None:
        failure = request("streamException", runId=self.runId)
        return failure and from_engine(failure)

    explain = lacking("StreamingQuery.explain")


class StreamingQueryListener:
    """Can be imported and subclassed, so that the refusal comes from `addListener`."""


class StreamingQueryManager:
    @property
    def active(self) -> list[StreamingQuery]:
        return [StreamingQuery(handle) for handle in request("activeStreams")]

    def get(self, id: str) -> StreamingQuery | None:
        return next((query for query in self.active if query.id == str(id)), None)

    def awaitAnyTermination(self, timeout: float | None = None) -> bool | None:
        has_ended = request("awaitAnyStream", timeoutMs=_milliseconds(timeout))
        return None if timeout is None else has_ended

    def resetTerminated(self) -> None:
        request("resetTerminatedStreams")

    addListener = removeListener = lacking("streaming query listeners", "Read the query's recentProgress.")
