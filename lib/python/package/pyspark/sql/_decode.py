"""From the engine's `WireValue`s to Python's values."""

import base64
import datetime as dt
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from pyspark.errors import lacking
from pyspark.sql._plan import Node
from pyspark.sql.types import Row, VariantVal
from pyspark.sql.types.row import named_row, named_rows

EPOCH = dt.datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()
MICROSECOND = dt.timedelta(microseconds=1)

type Decoder = Callable[[Any], Any]

_DECODERS: dict[str, Decoder] = {
    "long": int,
    "float": float,
    "double": float,
    "decimal": Decimal,
    "binary": base64.b64decode,
    "date": lambda days: dt.date.fromordinal(days + EPOCH_DAY),
    "timestamp": lambda micros: EPOCH + MICROSECOND * int(micros),
    "timestampNtz": lambda micros: EPOCH + MICROSECOND * int(micros),
    "dayTimeInterval": lambda micros: MICROSECOND * int(micros),
    "yearMonthInterval": lacking("year-month intervals as Python values", "Cast the column to a string."),
    "calendarInterval": lacking("calendar intervals as Python values", "Cast the column to a string."),
    "variant": VariantVal,
}


def _decoder(spec: Node) -> Decoder | None:
    """None where the wire value is already the Python one."""
    match spec["kind"]:
        case "array":
            element = _decoder(spec["element"])
            return element and (lambda values: [_decode(element, value) for value in values])
        case "map":
            key, value = _decoder(spec["key"]), _decoder(spec["value"])
            return lambda pairs: {_decode(key, k): _decode(value, v) for k, v in pairs}
        case "struct":
            names = tuple(field["name"] for field in spec["fields"])
            decoders = [_decoder(field["type"]) for field in spec["fields"]]
            return lambda values: named_row(names, map(_decode, decoders, values))
        case kind:
            return _DECODERS.get(kind)


def _decode(decoder: Decoder | None, value: Any) -> Any:
    return value if value is None or decoder is None else decoder(value)


def decode_column(spec: Node, values: list[Any]) -> list[Any]:
    decoder = _decoder(spec)
    if decoder is None:
        return values
    if None not in values:
        return list(map(decoder, values))
    return [None if value is None else decoder(value) for value in values]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Making a million tuples would otherwise start the garbage collector over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def decode_rows(schema: Node, columns: list[list[Any]], count: int) -> list[Row]:
    fields = schema["fields"]
    with collector_paused():
        decoded = [decode_column(field["type"], column) for field, column in zip(fields, columns, strict=True)]
        rows = zip(*decoded, strict=True) if fields else [()] * count
        return list(named_rows(tuple(field["name"] for field in fields), rows))
