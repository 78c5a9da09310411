from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

from pyspark.errors import PySparkAttributeError, PySparkRuntimeError, PySparkTypeError, PySparkValueError, error


class Row(tuple[Any, ...]):
    """A tuple whose values have names. `Row("a", "b")` has none, and makes rows with those names when called."""

    __slots__ = ()
    __fields__: list[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> "Row":
        if args and kwargs:
            raise error(PySparkValueError, "CANNOT_SET_TOGETHER", "args and kwargs should not be set together.")
        return named_row(tuple(kwargs), kwargs.values()) if kwargs else tuple.__new__(Row, args)

    def __call__(self, *args: Any) -> "Row":
        if len(args) > len(self):
            text = f"Expected {len(self)} values for `fields`, got {len(args)}."
            raise error(PySparkValueError, "TOO_MANY_VALUES", text)
        return named_row(tuple(self), args)

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if not hasattr(self, "__fields__"):
            raise error(PySparkTypeError, "CANNOT_CONVERT_TYPE", "Cannot convert Row into dict.")
        values = map(_plain, self) if recursive else self
        return dict(zip(self.__fields__, values, strict=False))

    def __contains__(self, item: object) -> bool:
        return item in self.__fields__ if hasattr(self, "__fields__") else super().__contains__(item)

    def __getitem__(self, item: Any) -> Any:
        if not isinstance(item, str):
            return tuple.__getitem__(self, item)
        try:
            return tuple.__getitem__(self, self.__fields__.index(item))
        except ValueError:
            raise PySparkValueError(item) from None

    def __getattr__(self, item: str) -> Any:
        if item.startswith("__") or item not in getattr(type(self), "__fields__", ()):
            raise error(PySparkAttributeError, "ATTRIBUTE_NOT_SUPPORTED", f"Attribute `{item}` is not supported.")
        return self[item]

    def __setattr__(self, key: str, value: object) -> None:
        raise error(PySparkRuntimeError, "READ_ONLY", "Row is read-only.")

    def __reduce__(self) -> tuple[Any, ...]:
        return (named_row, (tuple(self.__fields__), tuple(self))) if hasattr(self, "__fields__") else (Row, tuple(self))

    def __repr__(self) -> str:
        if not hasattr(self, "__fields__"):
            return f"<Row({', '.join(map(repr, self))})>"
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self.__fields__, self, strict=False))})"


Row.__module__ = "pyspark.sql.types"


def _plain(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(True)
    if isinstance(value, list):
        return [_plain(element) for element in value]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value


@lru_cache(maxsize=256)
def _row_class(names: tuple[str, ...]) -> type[Row]:
    """The names live on a class, so that a row costs no more than a tuple."""
    return type("Row", (Row,), {"__slots__": (), "__fields__": list(names), "__module__": Row.__module__})


def named_row(names: tuple[str, ...], values: Iterable[Any]) -> Row:
    return tuple.__new__(_row_class(names), values)


def named_rows(names: tuple[str, ...], rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    return map(tuple.__new__, repeat(_row_class(names)), rows)
