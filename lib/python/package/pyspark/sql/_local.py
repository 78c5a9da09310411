"""Plans for Python's own data: literals and local rows."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import pyspark.sql.types as t
from pyspark.errors import SparkRuntimeException, error
from pyspark.sql._bridge import HeldRows
from pyspark.sql._decode import collector_paused
from pyspark.sql._encode import encode_column, encode_fields
from pyspark.sql._infer import atomic_type, infer_schema
from pyspark.sql._plan import Node, node
from pyspark.sql.types.nested import parse_type

#: More values than this are sent once and held by the engine, not repeated in every plan.
_MOST_INLINE_VALUES = 500


def literal(value: object) -> Node:
    if value is None:
        return {"kind": "literal", "type": {"kind": "null"}, "value": None}
    spec = _literal_type(value)._spec()
    return {"kind": "literal", "type": spec, "value": encode_column(spec, [value], "lit")[0]}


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


def local_relation(data: Iterable[Any], schema: t.DataType | str | Sequence[str] | None) -> Node:
    with collector_paused():
        records = list(data)
        dataType = parse_type(schema) if isinstance(schema, t.DataType | str) else infer_schema(records)
        if not isinstance(dataType, t.StructType):
            dataType, records = t.StructType([t.StructField("value", dataType)]), [(value,) for value in records]
        spec = dataType._spec()
        columns = encode_fields(spec, records)
    if isinstance(schema, list | tuple):
        _rename(spec["fields"], schema)
    if len(records) * len(columns) > _MOST_INLINE_VALUES:
        return HeldRows(spec, columns)
    return node("local", schema=spec, rows=list(zip(*columns, strict=True)) if columns else [[] for _ in records])


def _rename(fields: list[Node], names: Sequence[str]) -> None:
    if len(names) > len(fields):
        raise IndexError(f"list index out of range: there are {len(names)} names for {len(fields)} columns")
    for field, name in zip(fields, names, strict=False):
        field["name"] = str(name)
