"""The types of Python's values, for `createDataFrame` without a schema and for `lit`."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from types import NoneType
from typing import Any

import pyspark.sql.types as t
from pyspark.errors import IllegalArgumentException, PySparkTypeError, PySparkValueError, error, not_supported
from pyspark.sql._encode import columns_of

#: A subclass comes before its base.
_ATOMS: list[tuple[type, t.DataType]] = [
    (bool, t.BooleanType()),
    (int, t.LongType()),
    (float, t.DoubleType()),
    (str, t.StringType()),
    (Decimal, t.DecimalType(38, 18)),
    (dt.datetime, t.TimestampType()),
    (dt.date, t.DateType()),
    (dt.timedelta, t.DayTimeIntervalType()),
    (bytes, t.BinaryType()),
    (bytearray, t.BinaryType()),
    (t.VariantVal, t.VariantType()),
]


def atomic_type(python_class: type) -> t.DataType | None:
    if issubclass(python_class, dt.time):
        raise not_supported("the TIME type")
    return next((dataType for base, dataType in _ATOMS if issubclass(python_class, base)), None)


def _outline(python_class: type) -> t.DataType:
    """A class's type, with its contents left open."""
    if issubclass(python_class, list):
        return t.ArrayType(t.NullType())
    if issubclass(python_class, dict):
        return t.MapType(t.NullType(), t.NullType())
    return atomic_type(python_class) or t.StructType()


def _infer_column(values: Sequence[Any]) -> t.DataType:
    outlines = list(dict.fromkeys(_outline(each) for each in dict.fromkeys(map(type, values)) if each is not NoneType))
    if not outlines:
        raise error(PySparkValueError, "CANNOT_DETERMINE_TYPE", "Some of types cannot be determined after inferring.")
    merged = outlines[0]
    for other in outlines[1:]:
        if t.StringType() not in (merged, other) or not all(isinstance(each, t.AtomicType) for each in (merged, other)):
            text = f"Can not merge type `{type(merged).__name__}` and `{type(other).__name__}`."
            raise error(PySparkTypeError, "CANNOT_MERGE_TYPE", text)
        merged = t.StringType()
    if isinstance(merged, t.AtomicType):
        return merged

    present = [value for value in values if value is not None]
    if isinstance(merged, t.ArrayType):
        return t.ArrayType(_infer_column(list(chain(*present))))
    if isinstance(merged, t.MapType):
        return t.MapType(
            _infer_column(list(chain(*present))), _infer_column([v for each in present for v in each.values()])
        )
    return infer_schema(present)


def _names_in(record: Any) -> Sequence[str]:
    if isinstance(record, tuple | list):
        return (
            getattr(record, "__fields__", None)
            or getattr(record, "_fields", None)
            or [f"_{i + 1}" for i in range(len(record))]
        )
    if isinstance(record, dict) or hasattr(record, "__dict__"):
        return sorted(record if isinstance(record, dict) else vars(record))
    raise error(
        PySparkTypeError, "CANNOT_INFER_SCHEMA_FOR_TYPE", f"Can not infer schema for type: `{type(record).__name__}`."
    )


def infer_schema(records: Sequence[Any]) -> t.StructType:
    if not records:
        raise error(PySparkValueError, "CANNOT_INFER_EMPTY_SCHEMA", "Can not infer schema from an empty dataset.")
    classes = set(map(type, records))
    if not all(issubclass(each, tuple | list) for each in classes):
        return _infer_by_name(records)
    names = _names_in(records[0])
    for length in set(map(len, records)) - {len(names)}:
        text = f"Input row doesn't have expected number of values: one has {len(names)}, and another {length}."
        raise error(IllegalArgumentException, "STRUCT_ARRAY_LENGTH_MISMATCH", text)
    schema = _schema_of(names, columns_of(records, names))
    # A row's names belong to its class.
    if len(classes) == 1 or classes <= {tuple, list}:
        return schema
    # Spark takes the types by name and the values by position, and nulls those that then do not fit.
    if _infer_by_name(records) != schema:
        raise not_supported("rows whose fields have different names or orders", "Give each row the same fields.")
    return schema


def _infer_by_name(records: Sequence[Any]) -> t.StructType:
    # Of the dicts that have the same keys, one is enough to learn the names from.
    unlike = {tuple(record) if type(record) is dict else i: record for i, record in enumerate(records)}
    names = list(dict.fromkeys(chain.from_iterable(map(_names_in, unlike.values()))))
    dicts = [record if type(record) is dict else _as_dict(record) for record in records]
    return _schema_of(names, columns_of(dicts, names))


def _schema_of(names: Sequence[str], columns: list[list[Any]]) -> t.StructType:
    return t.StructType([_infer_field(name, column) for name, column in zip(names, columns, strict=False)])


def _infer_field(name: str, values: list[Any]) -> t.StructField:
    try:
        return t.StructField(name, _infer_column(values))
    except PySparkTypeError as failure:
        if all(map(_has_type, values)):
            raise
        text = f"Unable to infer the type of the field `{name}`."
        raise error(PySparkTypeError, "CANNOT_INFER_TYPE_FOR_FIELD", text) from failure


def _has_type(value: object) -> bool:
    """PySpark types each value by itself before it merges the rows. One that is still open, such as None, passes."""
    try:
        _infer_column([value])
    except (PySparkTypeError, PySparkValueError) as failure:
        return isinstance(failure, PySparkValueError)
    return True


def _as_dict(record: Any) -> dict[str, Any]:
    if isinstance(record, tuple | list):
        return dict(zip(_names_in(record), record, strict=False))
    return record if isinstance(record, dict) else vars(record)
