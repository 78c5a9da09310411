"""From Python's values to the engine's `WireValue`s, a column at a time."""

import base64
import datetime as dt
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from types import NoneType
from typing import Any

from pyspark.errors import PySparkTypeError, PySparkValueError, error
from pyspark.sql._decode import EPOCH, EPOCH_DAY, MICROSECOND
from pyspark.sql._plan import Node, option_text
from pyspark.sql.types import VariantVal
from pyspark.sql.types.nested import from_spec

_SAFE_INTEGER = 2**53
_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}


def _long(value: int) -> int | str:
    return value if -_SAFE_INTEGER < value < _SAFE_INTEGER else str(value)


def _double(value: float) -> float | str:
    if math.isfinite(value):
        return value if value or math.copysign(1, value) > 0 else "-0"
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def _timestamp(value: dt.datetime) -> int | str:
    if value.tzinfo:
        value = value.astimezone(dt.UTC).replace(tzinfo=None)
    return _long((value - EPOCH) // MICROSECOND)


def _java_text(value: object) -> str:
    """What a UDF returns for a string is written by Java's `toString`."""
    if isinstance(value, list):
        return f"[{', '.join(map(_java_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_java_text(key)}={_java_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e7:
        if not math.isfinite(value):
            return str(_double(value))
        digits, exponent = f"{Decimal(str(value)).normalize():E}".split("E")
        return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"
    return "null" if value is None else option_text(value)


#: For each type, the Python classes that it takes and how to write them.
_ATOMS: dict[str, tuple[tuple[type, ...], Callable[[Any], Any] | None]] = {
    "boolean": ((bool,), None),
    **{kind: ((int,), _long) for kind in _BITS},
    "float": ((float,), _double),
    "double": ((float,), _double),
    "decimal": ((Decimal,), lambda value: format(value, "f") if value.is_finite() else None),
    "string": ((object,), option_text),
    "binary": ((bytes, bytearray), lambda value: base64.b64encode(value).decode()),
    "date": ((dt.date,), lambda value: value.toordinal() - EPOCH_DAY),
    "timestamp": ((dt.datetime,), _timestamp),
    "timestampNtz": ((dt.datetime,), lambda value: _timestamp(value.replace(tzinfo=None))),
    "dayTimeInterval": ((dt.timedelta,), lambda value: _long(value // MICROSECOND)),
    "variant": ((VariantVal,), str),
    "array": ((list, tuple), None),
    "map": ((dict,), None),
    "struct": ((tuple, list, dict), None),
}


def encode_column(spec: Node, values: list[Any], name: str | None, nullable: bool = True) -> list[Any]:
    """A value of the wrong class is an error about field `name`; without a name it becomes null, as a UDF's does."""
    kind = spec["kind"]
    classes = set(map(type, values))
    if NoneType in classes and not nullable and name is not None:
        text = f"{name}: This field is not nullable, but got None."
        raise error(PySparkValueError, "FIELD_NOT_NULLABLE_WITH_NAME", text)
    wrong = {each for each in classes - {NoneType} if not _accepts(kind, each)}
    if wrong and name is not None:
        raise _unacceptable(spec, name, next(value for value in values if type(value) in wrong))
    if not wrong and NoneType not in classes:
        return _encode_present(spec, values, classes, name)

    wrong.add(NoneType)
    encoded = iter(
        _encode_present(spec, [value for value in values if type(value) not in wrong], classes - wrong, name)
    )
    return [None if type(value) in wrong else next(encoded) for value in values]


def _accepts(kind: str, python_class: type) -> bool:
    if python_class is bool and kind in _BITS:
        return False
    return kind in _ATOMS and (
        issubclass(python_class, _ATOMS[kind][0]) or (kind == "struct" and _has_attributes(python_class))
    )


def _has_attributes(python_class: type) -> bool:
    return python_class.__dictoffset__ != 0


def _unacceptable(spec: Node, name: str, value: object) -> PySparkTypeError:
    text = f"{name}: {from_spec(spec)} can not accept object {value!r} in type {type(value)}."
    return error(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE_WITH_NAME", text)


def _encode_present(spec: Node, values: list[Any], classes: set[type], name: str | None) -> list[Any]:
    kind = spec["kind"]
    if not values:
        return []
    if kind == "array":
        return _regroup(values, encode_column(spec["element"], list(chain(*values)), name, spec["containsNull"]))
    if kind == "map":
        keys = encode_column(spec["key"], list(chain(*values)), name, False)
        items = encode_column(
            spec["value"], [item for each in values for item in each.values()], name, spec["valueContainsNull"]
        )
        return _regroup(values, list(zip(keys, items, strict=True)))
    if kind == "struct":
        columns = encode_fields(spec, values, is_strict=name is not None)
        return list(zip(*columns, strict=True)) if columns else [[] for _ in values]
    if kind in _BITS:
        return _encode_integers(values, _BITS[kind], name)
    write = _java_text if kind == "string" and name is None else _ATOMS[kind][1]
    is_ready = classes == {str} or (write is _double and all(values) and math.isfinite(sum(values)))
    return values if write is None or is_ready else list(map(write, values))


def _encode_integers(values: list[int], bits: int, name: str | None) -> list[Any]:
    bound = 2 ** (bits - 1)
    low, high = min(values), max(values)
    if low < -bound or high >= bound:
        if name is not None:
            outlier = high if high >= bound else low
            text = f"Value for `obj` must be between {-bound} and {bound - 1} (inclusive), got {outlier}"
            raise error(PySparkValueError, "VALUE_OUT_OF_BOUNDS", text)
        values = [(value + bound) % (2 * bound) - bound for value in values]
    return values if low > -_SAFE_INTEGER and high < _SAFE_INTEGER else list(map(_long, values))


def _regroup(groups: Sequence[Any], flat: list[Any]) -> list[Any]:
    return [flat[start:end] for start, end in pairwise(accumulate(map(len, groups), initial=0))]


def encode_fields(schema: Node, records: Sequence[Any], *, is_strict: bool = True) -> list[list[Any]]:
    """One column for each field, from tuples and lists (by position) or dicts and objects (by name)."""
    fields = schema["fields"]
    classes = set(map(type, records))
    if not all(issubclass(each, tuple | list) for each in classes):
        names = [field["name"] for field in fields]
        records = [_by_position(record, names) for record in records]
    check_lengths(records, len(fields))
    # Indexing a Row runs Python code; indexing a tuple does not.
    plain = records if classes <= {tuple, list} else list(map(tuple, records))
    return [
        encode_column(
            field["type"],
            list(map(itemgetter(i), plain)),
            f"field {field['name']}" if is_strict else None,
            field["nullable"],
        )
        for i, field in enumerate(fields)
    ]


def _by_position(record: Any, names: list[str]) -> Sequence[Any]:
    if isinstance(record, tuple | list):
        return record
    if record is None:
        return [None] * len(names)
    if not isinstance(record, dict) and not _has_attributes(type(record)):
        text = f"`StructType` can not accept object `{record!r}` in type `{type(record).__name__}`."
        raise error(PySparkTypeError, "CANNOT_ACCEPT_OBJECT_IN_TYPE", text)
    return list(map((record if isinstance(record, dict) else vars(record)).get, names))


def check_lengths(records: Sequence[Any], expected: int) -> None:
    for length in set(map(len, records)) - {expected}:
        text = f"Length of object ({length}) does not match with length of fields ({expected})."
        raise error(PySparkValueError, "FIELD_STRUCT_LENGTH_MISMATCH", text)
