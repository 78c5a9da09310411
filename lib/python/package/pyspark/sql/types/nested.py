"""Arrays, maps and structs, and the way from the engine's types to Python's."""

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from pyspark.errors import (
    PySparkIndexError,
    PySparkKeyError,
    PySparkTypeError,
    PySparkValueError,
    UnsupportedOperationException,
    error,
)
from pyspark.sql._bridge import request
from pyspark.sql._plan import Node, present
from pyspark.sql.types import atomic
from pyspark.sql.types.atomic import DataType


def _checked(dataType: DataType) -> DataType:
    if isinstance(dataType, DataType):
        return dataType
    raise AssertionError(f"dataType {dataType} should be an instance of {DataType}")


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = _checked(elementType)
        self.containsNull = containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def toNullable(self) -> "ArrayType":
        return ArrayType(_nullable(self.elementType))

    def jsonValue(self) -> Node:
        return {"type": "array", "elementType": self.elementType.jsonValue(), "containsNull": self.containsNull}

    @classmethod
    def fromJson(cls, json: Node) -> Any:
        return _from_json(json)

    def _spec(self) -> Node:
        return {"kind": "array", "element": self.elementType._spec(), "containsNull": self.containsNull}


class MapType(DataType):
    def __init__(self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True) -> None:
        self.keyType = _checked(keyType)
        self.valueType = _checked(valueType)
        self.valueContainsNull = valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def toNullable(self) -> "MapType":
        return MapType(_nullable(self.keyType), _nullable(self.valueType))

    def jsonValue(self) -> Node:
        key, value = self.keyType.jsonValue(), self.valueType.jsonValue()
        return {"type": "map", "keyType": key, "valueType": value, "valueContainsNull": self.valueContainsNull}

    @classmethod
    def fromJson(cls, json: Node) -> Any:
        return _from_json(json)

    def _spec(self) -> Node:
        key, value = self.keyType._spec(), self.valueType._spec()
        return {"kind": "map", "key": key, "value": value, "valueContainsNull": self.valueContainsNull}


class StructField(DataType):
    def __init__(self, name: str, dataType: DataType, nullable: bool = True, metadata: Node | None = None) -> None:
        if not isinstance(name, str):
            raise AssertionError(f"field name {name} should be a string")
        self.name = name
        self.dataType = _checked(dataType)
        self.nullable = nullable
        self.metadata = metadata or {}

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> Node:
        return {
            "name": self.name,
            "type": self.dataType.jsonValue(),
            "nullable": self.nullable,
            "metadata": self.metadata,
        }

    @classmethod
    def fromJson(cls, json: Node) -> "StructField":
        return StructType.fromJson({"fields": [json]}).fields[0]

    def _spec(self) -> Node:
        return present(
            name=self.name, type=self.dataType._spec(), nullable=bool(self.nullable), metadata=self.metadata or None
        )

    @classmethod
    def typeName(cls) -> str:
        text = "StructField does not have typeName. Use typeName on its type explicitly instead."
        raise error(PySparkTypeError, "INVALID_TYPENAME_CALL", text)

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"


class StructType(DataType):
    def __init__(self, fields: list[StructField] | None = None) -> None:
        self.fields = list(fields or [])
        if not all(isinstance(field, StructField) for field in self.fields):
            raise AssertionError("fields should be a list of StructField")

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        return self.names

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: Node | None = None,
    ) -> Self:
        if isinstance(field, str):
            if data_type is None:
                raise error(PySparkValueError, "ARGUMENT_REQUIRED", "Argument `data_type` is required with a name.")
            field = StructField(field, _by_json_name(data_type), nullable, metadata)
        self.fields.append(field)
        return self

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str):
            if key not in self.names:
                raise error(PySparkKeyError, "KEY_NOT_EXISTS", f"Key `{key}` is not exists.")
            return self.fields[self.names.index(key)]
        if not -len(self) <= key < len(self):
            raise error(PySparkIndexError, "INDEX_OUT_OF_RANGE", f"StructType index out of range, got '{key}'.")
        return self.fields[key]

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def treeString(self, maxDepth: int | None = None) -> str:
        return request("schemaTree", schema=self._spec(), maxDepth=maxDepth)

    def toDDL(self) -> str:
        return request("schemaDdl", schema=self._spec())

    def toNullable(self) -> "StructType":
        return StructType([StructField(field.name, _nullable(field.dataType), True, field.metadata) for field in self])

    def jsonValue(self) -> Node:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @classmethod
    def fromJson(cls, json: Node) -> "StructType":
        return _from_json({**json, "type": "struct"})

    def _spec(self) -> Node:
        return {"kind": "struct", "fields": [field._spec() for field in self]}


def _nullable(dataType: DataType) -> DataType:
    return dataType.toNullable() if isinstance(dataType, ArrayType | MapType | StructType) else dataType


_ATOMIC: dict[str, Any] = {
    kind._kind: kind
    for name, kind in vars(atomic).items()
    if isinstance(kind, type) and issubclass(kind, DataType) and "_kind" in vars(kind) and not name.startswith("_")
}


def from_spec(spec: Node) -> Any:
    """The Python type for one of the engine's."""
    match spec["kind"]:
        case "array":
            return ArrayType(from_spec(spec["element"]), spec["containsNull"])
        case "map":
            return MapType(from_spec(spec["key"]), from_spec(spec["value"]), spec["valueContainsNull"])
        case "struct":
            fields = spec["fields"]
            return StructType(
                [StructField(f["name"], from_spec(f["type"]), f["nullable"], f.get("metadata")) for f in fields]
            )
        case "string" if "sizedType" in spec:
            return _by_json_name(spec["sizedType"])
        case "decimal":
            return atomic.DecimalType(spec["precision"], spec["scale"])
        case "dayTimeInterval" | "yearMonthInterval" as kind:
            units = _ATOMIC[kind]._units
            return _ATOMIC[kind](units.index(spec["start"]), units.index(spec["end"]))
        case kind:
            return _ATOMIC[kind]()


def _from_json(value: Node) -> Any:
    return parse_type(json.dumps(value))


def parse_json_type(json_string: str) -> DataType:
    value = json.loads(json_string)
    return _by_json_name(value) if isinstance(value, str) else _from_json(value)


def _by_json_name(dataType: DataType | str) -> DataType:
    """`StructType.add` takes the names of a schema's JSON, such as `integer`, and not those of SQL."""
    if not isinstance(dataType, str):
        return dataType
    if dataType == "decimal":
        return atomic.DecimalType()
    if sized := re.fullmatch(r"(var)?char\((\d+)\)", dataType):
        return (atomic.VarcharType if sized[1] else atomic.CharType)(int(sized[2]))
    try:
        return _from_json({"type": "array", "elementType": dataType, "containsNull": True}).elementType
    except UnsupportedOperationException:
        text = f"Unable to parse datatype {dataType}. Write a name such as 'integer' or 'long', or pass a DataType."
        raise error(PySparkValueError, "CANNOT_PARSE_DATATYPE", text) from None


def has_sized_text(dataType: DataType) -> bool:
    if isinstance(dataType, StructType):
        return any(map(has_sized_text, dataType))
    inner = (each for each in vars(dataType).values() if isinstance(each, DataType))
    return isinstance(dataType, atomic.CharType | atomic.VarcharType) or any(map(has_sized_text, inner))


def parse_type(dataType: DataType | str) -> DataType:
    return from_spec(request("parseType", text=dataType)) if isinstance(dataType, str) else dataType


def type_spec(dataType: DataType | str) -> Node | str:
    """A plan's `TypeSpec`."""
    return dataType if isinstance(dataType, str) else _checked(dataType)._spec()
