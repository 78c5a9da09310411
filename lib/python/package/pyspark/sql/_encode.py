"""From Python's values to the engine's columns. lib/engine/columns/layout.ts describes the parts."""

import datetime as dt
import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, compress, repeat
from operator import attrgetter
from types import NoneType
from typing import Any

from pyspark.errors import PySparkTypeError, PySparkValueError, error, not_supported
from pyspark.sql._bridge import request
from pyspark.sql._decode import EPOCH_DAY, MICROSECOND
from pyspark.sql._parts import CLOCK_FIELDS, NUMBER_CODES, PartWriter
from pyspark.sql._plan import Node, option_text
from pyspark.sql.types.nested import from_spec
from pyspark.sql.types.variant import VariantVal, held_text

_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}

#: The Python classes that each type takes.
_CLASSES: dict[str, tuple[type, ...]] = {
    "boolean": (bool,),
    **dict.fromkeys(_BITS, (int,)),
    "float": (float,),
    "double": (float,),
    "decimal": (Decimal,),
    "string": (object,),
    "binary": (bytes, bytearray),
    "date": (dt.date,),
    "timestamp": (dt.datetime,),
    "timestampNtz": (dt.datetime,),
    "dayTimeInterval": (dt.timedelta,),
    "variant": (VariantVal,),
    "array": (list, tuple),
    "map": (dict,),
    "struct": (tuple, list, dict),
}


def interval_micros(value: dt.timedelta) -> int:
    micros = value // MICROSECOND
    if not -(2**63) <= micros < 2**63:
        # Spark would make it null without a word.
        raise not_supported(f"a timedelta of {value.days} days", "An interval holds about 106751991 days at most.")
    return micros


def non_finite_text(value: float) -> str:
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def in_utc(value: dt.datetime) -> dt.datetime:
    return value.astimezone(dt.UTC).replace(tzinfo=None) if value.tzinfo else value


def _described(value: object) -> object:
    """The engine's `PythonObject`."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        return {"float": float.__repr__(value) if math.isfinite(value) else non_finite_text(value)}
    if isinstance(value, int):
        return {"int": int.__repr__(value)}
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, list):
        return list(map(_described, value))
    if isinstance(value, dict):
        return {"dict": [[_described(key), _described(item)] for key, item in value.items()]}
    # Spark would give the text of one of Java's own objects.
    advice = "Give the UDF a return type, or return str(value)."
    raise not_supported(f"a UDF that returns a {type(value).__name__} as a STRING", advice)


def _as_texts(values: list[Any], classes: set[type], *, is_from_udf: bool) -> list[str]:
    if classes == {str}:
        return values
    if is_from_udf and not classes <= {str, int, bool, Decimal}:
        return request("javaTexts", objects=list(map(_described, values)))
    return list(map(option_text, values))


def encode_column(parts: PartWriter, spec: Node, values: list[Any], name: str | None, nullable: bool = True) -> None:
    """A value of the wrong class is an error about field `name`; without a name it becomes null, as a UDF's does."""
    kind = spec["kind"]
    if kind == "binary" and name is None:
        values = [value.encode() if isinstance(value, str) else value for value in values]
    classes = set(map(type, values))
    if NoneType in classes and not nullable and name is not None:
        text = f"{name}: This field is not nullable, but got None."
        raise error(PySparkValueError, "FIELD_NOT_NULLABLE_WITH_NAME", text)
    wrong = {each for each in classes - {NoneType} if not _accepts(kind, each)}
    if wrong and name is not None:
        raise _unacceptable(spec, name, next(value for value in values if type(value) in wrong))

    is_present = b""
    if absent := wrong | (classes & {NoneType}):
        is_present = bytes([type(value) not in absent for value in values])
        values = list(compress(values, is_present))
    if kind == "decimal" and not all(map(Decimal.is_finite, values)):
        verdicts = map(Decimal.is_finite, values)
        is_present = bytes([flag and next(verdicts) for flag in is_present or repeat(1, len(values))])
        values = list(filter(Decimal.is_finite, values))
    parts.add(is_present)
    if values:
        _encode_present(parts, spec, values, classes - absent, name)


def _accepts(kind: str, python_class: type) -> bool:
    if python_class is bool and kind in _BITS:
        return False
    return kind in _CLASSES and (
        issubclass(python_class, _CLASSES[kind]) or (kind == "struct" and _has_attributes(python_class))
    )


def _has_attributes(python_class: type) -> bool:
    return python_class.__dictoffset__ != 0


def _unacceptable(spec: Node, name: str, value: object) -> PySparkTypeError:
    text = f"{name}: {from_spec(spec)} can not accept object {value!r} in type {type(value)}."
    return error(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME", text)


def _encode_present(parts: PartWriter, spec: Node, values: list[Any], classes: set[type], name: str | None) -> None:
    match spec["kind"]:
        case "string":
            parts.add_texts(_as_texts(values, classes, is_from_udf=name is None))
        case "decimal":
            parts.add_texts(list(map(format, values, repeat("f"))))
        case "variant":
            parts.add_texts(list(map(held_text, values)))
        case "date":
            parts.add_numbers(NUMBER_CODES["date"], [value.toordinal() - EPOCH_DAY for value in values])
        case "timestamp":
            _encode_clocks(parts, list(map(in_utc, values)) if any(map(attrgetter("tzinfo"), values)) else values)
        case "timestampNtz":
            _encode_clocks(parts, values)
        case "dayTimeInterval":
            parts.add_numbers(NUMBER_CODES["dayTimeInterval"], list(map(interval_micros, values)))
        case "binary":
            _encode_lengths(parts, values)
            parts.add(b"".join(values))
        case "array":
            _encode_lengths(parts, values)
            encode_column(parts, spec["element"], list(chain.from_iterable(values)), name, spec["containsNull"])
        case "map":
            _encode_lengths(parts, values)
            encode_column(parts, spec["key"], list(chain.from_iterable(values)), name, False)
            items = [item for each in values for item in each.values()]
            encode_column(parts, spec["value"], items, name, spec["valueContainsNull"])
        case "struct":
            try:
                encode_fields(parts, spec, values, is_strict=name is not None)
            except PySparkValueError as failure:
                if name is None or failure.getCondition() != "FIELD_STRUCT_LENGTH_MISMATCH":
                    raise
                text = f"{name}: a value does not have one element for each field of {from_spec(spec).simpleString()}."
                raise error(PySparkValueError, "FIELD_STRUCT_LENGTH_MISMATCH_WITH_NAME", text) from None
        case kind if kind in _BITS:
            _encode_integers(parts, kind, values, name)
        case kind:
            parts.add_numbers(NUMBER_CODES[kind], values)


def _encode_clocks(parts: PartWriter, values: list[dt.datetime]) -> None:
    for field in CLOCK_FIELDS:
        parts.add_numbers("i", list(map(attrgetter(field), values)))


def _encode_lengths(parts: PartWriter, groups: list[Any]) -> None:
    parts.add_numbers("i", [len(group) for group in groups])


def _encode_integers(parts: PartWriter, kind: str, values: list[int], name: str | None) -> None:
    try:
        parts.add_numbers(NUMBER_CODES[kind], values)
    except struct.error:
        if name is not None:
            check_bounds(kind, values)
        bound = 2 ** (_BITS[kind] - 1)
        parts.add_numbers(NUMBER_CODES[kind], [(value + bound) % (2 * bound) - bound for value in values])


def check_bounds(kind: str, values: list[int]) -> None:
    bound = 2 ** (_BITS[kind] - 1)
    for outlier in (max(values), min(values)):
        if not -bound <= outlier < bound:
            text = f"Value for `obj` must be between {-bound} and {bound - 1} (inclusive), got {outlier}"
            raise error(PySparkValueError, "VALUE_OUT_OF_BOUNDS", text) from None


def encode_fields(parts: PartWriter, schema: Node, records: Sequence[Any], *, is_strict: bool = True) -> None:
    """One column for each field, from tuples and lists (by position) or dicts and objects (by name)."""
    fields = schema["fields"]
    for field, column in zip(fields, columns_of(records, [field["name"] for field in fields]), strict=True):
        encode_column(parts, field["type"], column, f"field {field['name']}" if is_strict else None, field["nullable"])


def columns_of(records: Sequence[Any], names: Sequence[str]) -> list[list[Any]]:
    classes = set(map(type, records))
    if all(issubclass(each, dict) for each in classes):
        return [[record.get(name) for record in records] for name in names]
    if not all(issubclass(each, tuple | list) for each in classes):
        records = [_by_position(record, names) for record in records]
    for length in {len(record) for record in records} - {len(names)}:
        text = f"Length of object ({length}) does not match with length of fields ({len(names)})."
        raise error(PySparkValueError, "FIELD_STRUCT_LENGTH_MISMATCH", text)
    values = list(chain.from_iterable(records))
    return [values[i :: len(names)] for i in range(len(names))]


def _by_position(record: Any, names: Sequence[str]) -> Sequence[Any]:
    if isinstance(record, tuple | list):
        return record
    if record is None:
        return [None] * len(names)
    if not isinstance(record, dict) and not _has_attributes(type(record)):
        text = f"StructType can not accept object {record!r} in type {type(record)}."
        raise error(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE", text)
    return list(map((record if isinstance(record, dict) else vars(record)).get, names))
