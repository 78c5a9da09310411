"""Plans for Python's own data: literals and local rows."""

import base64
import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import pyspark.sql.types as t
from _lab import engine
from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkTypeError, PySparkValueError, SparkRuntimeException, error, not_supported
from pyspark.sql._bridge import HeldRows
from pyspark.sql._decode import EPOCH, EPOCH_DAY, MICROSECOND, collector_paused
from pyspark.sql._encode import check_bounds, encode_fields, in_utc, interval_micros, non_finite_text
from pyspark.sql._infer import atomic_type, infer_schema
from pyspark.sql._parts import PartWriter
from pyspark.sql._plan import Node
from pyspark.sql.types.nested import has_sized_text, parse_type
from pyspark.sql.types.variant import held_text

#: More values than this are sent once and held by the engine, not repeated in every plan.
_MOST_INLINE_VALUES = 500
_SAFE_INTEGER = 2**53


def wire_long(value: int) -> int | str:
    check_bounds("long", [value])
    return value if -_SAFE_INTEGER < value < _SAFE_INTEGER else str(int(value))


def _double(value: float) -> float | str:
    if math.isfinite(value):
        return value if value or math.copysign(1, value) > 0 else "-0"
    return non_finite_text(value)


#: The `WireValue` of each type of literal, where that is not the value itself.
_WIRE_FORMS: dict[str, Callable[[Any], Any]] = {
    "long": wire_long,
    "double": _double,
    "decimal": lambda value: format(value, "f"),
    "string": str,
    "variant": held_text,
    "binary": lambda value: base64.b64encode(value).decode(),
    "date": lambda value: value.toordinal() - EPOCH_DAY,
    "timestamp": lambda value: wire_long((in_utc(value) - EPOCH) // MICROSECOND),
    "dayTimeInterval": lambda value: wire_long(interval_micros(value)),
}


def literal(value: object) -> Node:
    if value is None:
        return {"kind": "literal", "type": {"kind": "null"}, "value": None}
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise Py4JError(f"{value} does not fit in a BIGINT. Write it as a Decimal or a float.")
    spec = _literal_type(value)._spec()
    if isinstance(value, Decimal) and not value.is_finite():
        value = None
    elif write := _WIRE_FORMS.get(spec["kind"]):
        value = write(value)
    return {"kind": "literal", "type": spec, "value": value}


def _literal_type(value: object) -> t.DataType:
    if type(value) is int and -(2**31) <= value < 2**31:
        return t.IntegerType()
    if isinstance(value, Decimal) and value.is_finite():
        whole, _, fraction = format(abs(value), "f").partition(".")
        return t.DecimalType(max(len(whole.lstrip("0")) + len(fraction), 1), len(fraction))
    if (dataType := atomic_type(type(value))) is not None:
        return dataType
    text = f"The feature is not supported: Literal for '{value}' of {type(value)}."
    raise error(SparkRuntimeException, "UNSUPPORTED_FEATURE.LITERAL_TYPE", text)


def local_relation(data: Iterable[Any], schema: t.DataType | str | Sequence[str] | None, *, is_verified: bool) -> Node:
    with collector_paused():
        records = list(data)
        if isinstance(schema, t.DataType | str):
            spec, columns = _encoded(records, parse_type(schema), is_verified=is_verified)
        else:
            spec, columns = _encoded(records, infer_schema(records), is_verified=False)
    if isinstance(schema, list | tuple):
        _rename(spec["fields"], schema)
    if len(records) * len(spec["fields"]) > _MOST_INLINE_VALUES:
        return HeldRows(spec, columns, len(records))
    return engine.call("inlineRows", columns, schema=spec, count=len(records))


def _encoded(records: list[Any], dataType: t.DataType, *, is_verified: bool) -> tuple[Node, bytes]:
    if has_sized_text(dataType):
        raise not_supported("CHAR and VARCHAR in createDataFrame", "Spark fails on them too: use STRING.")
    if not isinstance(dataType, t.StructType):
        dataType, records = t.StructType([t.StructField("value", dataType)]), [(value,) for value in records]
    if any(record is None for record in records):
        raise Py4JJavaError("A row cannot be None. Write a tuple of None values instead.")
    spec, parts = dataType._spec(), PartWriter()
    try:
        encode_fields(parts, spec, records)
    except (PySparkTypeError, PySparkValueError) as misfit:
        if is_verified:
            raise
        raise not_supported("an unchecked value that Spark would lose without a word", str(misfit)) from None
    return spec, parts.finish()


def _rename(fields: list[Node], names: Sequence[str]) -> None:
    if len(names) > len(fields):
        raise IndexError(f"list index out of range: there are {len(names)} names for {len(fields)} columns")
    for field, name in zip(fields, names, strict=False):
        field["name"] = str(name)
