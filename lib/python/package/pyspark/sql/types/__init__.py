from pyspark.errors import lacking_names
from pyspark.sql.types.atomic import (
    AtomicType,
    BinaryType,
    BooleanType,
    ByteType,
    CalendarIntervalType,
    CharType,
    DataType,
    DateType,
    DayTimeIntervalType,
    DecimalType,
    DoubleType,
    FloatType,
    FractionalType,
    IntegerType,
    IntegralType,
    LongType,
    NullType,
    NumericType,
    ShortType,
    StringType,
    TimestampNTZType,
    TimestampType,
    VarcharType,
    VariantType,
    YearMonthIntervalType,
)
from pyspark.sql.types.nested import ArrayType, MapType, StructField, StructType
from pyspark.sql.types.nested import parse_json_type as _parse_datatype_json_string  # noqa: F401
from pyspark.sql.types.nested import parse_type as _parse_datatype_string  # noqa: F401
from pyspark.sql.types.row import Row
from pyspark.sql.types.variant import VariantVal

__getattr__ = lacking_names(__name__, "Geography GeographyType Geometry GeometryType TimeType UserDefinedType")

__all__ = [
    "ArrayType",
    "AtomicType",
    "BinaryType",
    "BooleanType",
    "ByteType",
    "CalendarIntervalType",
    "CharType",
    "DataType",
    "DateType",
    "DayTimeIntervalType",
    "DecimalType",
    "DoubleType",
    "FloatType",
    "FractionalType",
    "IntegerType",
    "IntegralType",
    "LongType",
    "MapType",
    "NullType",
    "NumericType",
    "Row",
    "ShortType",
    "StringType",
    "StructField",
    "StructType",
    "TimestampNTZType",
    "TimestampType",
    "VarcharType",
    "VariantType",
    "VariantVal",
    "YearMonthIntervalType",
]
