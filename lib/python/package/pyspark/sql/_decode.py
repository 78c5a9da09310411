"""From the engine's columns to Python's values. lib/engine/columns/layout.ts describes the parts."""

import datetime as dt
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Any

from pyspark.errors import not_supported
from pyspark.sql._parts import CLOCK_FIELDS, NUMBER_CODES, PartReader
from pyspark.sql._plan import Node
from pyspark.sql.types import Row, VariantVal
from pyspark.sql.types.row import named_rows

EPOCH = dt.datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()
MICROSECOND = dt.timedelta(microseconds=1)

_LACKING = {"yearMonthInterval": "year-month intervals", "calendarInterval": "calendar intervals"}


def decode_column(parts: PartReader, spec: Node, count: int) -> list[Any]:
    is_present = bytes(parts.next())
    present_count = count - is_present.count(0)
    present = _decode_present(parts, spec, present_count) if present_count else []
    if present_count == count:
        return present
    values = iter(present)
    return [next(values) if flag else None for flag in is_present]


def _decode_present(parts: PartReader, spec: Node, count: int) -> list[Any]:
    match spec["kind"]:
        case "string":
            return parts.next_texts()
        case "decimal":
            return list(map(Decimal, parts.next_texts()))
        case "variant":
            return list(map(VariantVal, parts.next_texts()))
        case "date":
            ordinals = [days + EPOCH_DAY for days in parts.next_numbers(NUMBER_CODES["date"])]
            return list(map(dt.date.fromordinal, ordinals))
        case "timestamp" | "timestampNtz":
            return list(map(dt.datetime, *(parts.next_numbers("i") for _ in CLOCK_FIELDS)))
        case "dayTimeInterval":
            return [MICROSECOND * micros for micros in parts.next_numbers(NUMBER_CODES["dayTimeInterval"])]
        case "binary":
            bounds = _bounds(parts)
            return _cut(bytes(parts.next()), bounds)
        case "array":
            bounds = _bounds(parts)
            return _cut(decode_column(parts, spec["element"], bounds[-1]), bounds)
        case "map":
            bounds = _bounds(parts)
            keys, items = (decode_column(parts, spec[side], bounds[-1]) for side in ("key", "value"))
            return list(map(dict, _cut(list(zip(keys, items, strict=True)), bounds)))
        case "struct":
            return decode_rows(parts, spec, count)
        case kind if kind in _LACKING:
            raise not_supported(f"{_LACKING[kind]} as Python values", "Cast the column to a string.")
        case kind:
            return parts.next_numbers(NUMBER_CODES[kind])


def _bounds(parts: PartReader) -> list[int]:
    return list(accumulate(parts.next_numbers("i"), initial=0))


def _cut(whole: list[Any] | bytes, bounds: list[int]) -> list[Any]:
    return [whole[start:end] for start, end in pairwise(bounds)]


def decode_rows(parts: PartReader, schema: Node, count: int) -> list[Row]:
    fields = schema["fields"]
    with collector_paused():
        columns = [decode_column(parts, field["type"], count) for field in fields]
        rows = zip(*columns, strict=True) if fields else [()] * count
        return list(named_rows(tuple(field["name"] for field in fields), rows))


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
