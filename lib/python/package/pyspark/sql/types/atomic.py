"""The types that hold no other type."""

import json
from typing import Any, ClassVar

from pyspark.errors import lacking, not_supported
from pyspark.sql._plan import Node


class DataType:
    #: The engine's name for the type, and SQL's where that is not the type's own.
    _kind: ClassVar[str]
    _sql_name: ClassVar[str | None] = None

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> "DataType":
        from pyspark.sql.types.nested import parse_type

        return parse_type(ddl)

    def simpleString(self) -> str:
        return self._sql_name or self.typeName()

    def jsonValue(self) -> Any:
        return self.simpleString() if vars(self) else self.typeName()

    def json(self) -> str:
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def _spec(self) -> Node:
        return {"kind": self._kind}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    needConversion = toInternal = fromInternal = lacking("a type's internal values")


class AtomicType(DataType): ...


class NumericType(AtomicType): ...


class IntegralType(NumericType): ...


class FractionalType(NumericType): ...


class NullType(DataType):
    _kind = "null"

    @classmethod
    def typeName(cls) -> str:
        return "void"


class BooleanType(AtomicType):
    _kind = "boolean"


class ByteType(IntegralType):
    _kind, _sql_name = "byte", "tinyint"


class ShortType(IntegralType):
    _kind, _sql_name = "short", "smallint"


class IntegerType(IntegralType):
    _kind, _sql_name = "int", "int"


class LongType(IntegralType):
    _kind, _sql_name = "long", "bigint"


class FloatType(FractionalType):
    _kind = "float"


class DoubleType(FractionalType):
    _kind = "double"


class DecimalType(FractionalType):
    _kind = "decimal"

    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def _spec(self) -> Node:
        if not 0 <= self.scale <= self.precision <= 38 or self.precision == 0:
            return self.fromDDL(self.simpleString())._spec()  # The parser words the error.
        return {"kind": self._kind, **vars(self)}

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class StringType(AtomicType):
    _kind = "string"
    collation = "UTF8_BINARY"

    def __init__(self, collation: str = collation) -> None:
        if collation != self.collation:
            raise not_supported("collations")


class _SizedText(AtomicType):
    _kind = "string"

    def __init__(self, length: int) -> None:
        self.length = length

    def simpleString(self) -> str:
        return f"{self.typeName()}({self.length})"


class CharType(_SizedText): ...


class VarcharType(_SizedText): ...


class BinaryType(AtomicType):
    _kind = "binary"


class DateType(AtomicType):
    _kind = "date"


class TimestampType(AtomicType):
    _kind = "timestamp"


class TimestampNTZType(AtomicType):
    _kind = "timestampNtz"

    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class CalendarIntervalType(DataType):
    _kind = "calendarInterval"

    @classmethod
    def typeName(cls) -> str:
        return "interval"


class IntervalType(AtomicType):
    _units: ClassVar[tuple[str, ...]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        self.startField = startField or 0
        self.endField = endField if endField is not None else len(self._units) - 1 if startField is None else startField

    def simpleString(self) -> str:
        start, end = self._units[self.startField], self._units[self.endField]
        return f"interval {start}" if start == end else f"interval {start} to {end}"

    def _spec(self) -> Node:
        return {"kind": self._kind, "start": self._units[self.startField], "end": self._units[self.endField]}


class DayTimeIntervalType(IntervalType):
    _kind, _units = "dayTimeInterval", ("day", "hour", "minute", "second")
    DAY, HOUR, MINUTE, SECOND = range(4)


class YearMonthIntervalType(IntervalType):
    _kind, _units = "yearMonthInterval", ("year", "month")
    YEAR, MONTH = range(2)


class VariantType(AtomicType):
    _kind = "variant"
