from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, error
from pyspark.sql._local import literal
from pyspark.sql._plan import Node, listed, node
from pyspark.sql.column import column_node

_UNBOUNDED = 2**63 - 1
#: `sys.maxsize` is a common way to write "unbounded", and here it has 32 bits.
_LARGEST_OFFSET = 2**31 - 1


def _bound(offset: int) -> Node:
    if offset == 0:
        return node("currentRow")
    if abs(offset) >= _UNBOUNDED or abs(offset) == _LARGEST_OFFSET:
        return node("unboundedPreceding" if offset < 0 else "unboundedFollowing")
    return node("following", offset=literal(offset))


class WindowSpec:
    def __init__(self, spec: Node) -> None:
        self._spec = spec

    def partitionBy(self, *cols: Any) -> "WindowSpec":
        return WindowSpec({**self._spec, "partitionBy": [column_node(col) for col in listed(cols)]})

    def orderBy(self, *cols: Any) -> "WindowSpec":
        return WindowSpec({**self._spec, "orderBy": [column_node(col) for col in listed(cols)]})

    def rowsBetween(self, start: int, end: int) -> "WindowSpec":
        for side, offset in {"START": start, "END": end}.items():
            if _LARGEST_OFFSET + 1 < abs(offset) < _UNBOUNDED:
                text = f"The boundary {offset} of a ROWS frame must be an int, or unbounded."
                raise error(AnalysisException, f"INVALID_BOUNDARY.{side}", text)
        return self._framed("rows", start, end)

    def rangeBetween(self, start: int, end: int) -> "WindowSpec":
        return self._framed("range", start, end)

    def _framed(self, unit: str, start: int, end: int) -> "WindowSpec":
        if not isinstance(start, int) or not isinstance(end, int):
            raise Py4JError("The bounds of a window's frame must be ints.")
        return WindowSpec({**self._spec, "frame": {"unit": unit, "start": _bound(start), "end": _bound(end)}})


_WHOLE = WindowSpec({"partitionBy": [], "orderBy": []})


class Window:
    unboundedPreceding = -_UNBOUNDED - 1
    unboundedFollowing = _UNBOUNDED
    currentRow = 0

    partitionBy = _WHOLE.partitionBy
    orderBy = _WHOLE.orderBy
    rowsBetween = _WHOLE.rowsBetween
    rangeBetween = _WHOLE.rangeBetween
