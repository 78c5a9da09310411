import uuid
from typing import Any

from pyspark.errors import PySparkAssertionError, PySparkValueError, error, not_supported, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._frame import Frame


class Observation:
    """The metrics of `DataFrame.observe`, as the first action on that DataFrame found them."""

    def __init__(self, name: str | None = None) -> None:
        if not isinstance(name, str | None):
            raise wrong_type("NOT_STR", "name", "a str", name)
        if name == "":
            raise error(PySparkValueError, "VALUE_NOT_NON_EMPTY_STR", "Value for `name` must be a non-empty string.")
        self._id = uuid.uuid4().hex
        self._name = name or self._id
        self._is_attached = False
        self._metrics: dict[str, Any] | None = None

    def _attach(self) -> None:
        if self._is_attached:
            raise error(PySparkAssertionError, "REUSE_OBSERVATION", "An Observation can be used only once.")
        self._is_attached = True

    @property
    def get(self) -> dict[str, Any]:
        if not self._is_attached:
            raise error(PySparkAssertionError, "NO_OBSERVE_BEFORE_GET", "Call `DataFrame.observe` before `get`.")
        if self._metrics is None:
            row = request("observedMetrics", observation=self._id)
            if row is None:
                raise not_supported("waiting for an Observation", "Run an action on the observed DataFrame first.")
            self._metrics = Frame(row).collect()[0].asDict()
        return dict(self._metrics)
