"""PySpark's exception classes, and the way from an engine error to one of them."""

from collections.abc import Callable
from typing import Any, NoReturn

from _lab import engine
from py4j.protocol import Py4JJavaError


class PySparkException(Exception):
    def __init__(
        self,
        message: str | None = None,
        errorClass: str | None = None,
        messageParameters: dict[str, str] | None = None,
        *,
        sqlState: str | None = None,
    ) -> None:
        self._message = message or f"[{errorClass}]"
        self._condition = errorClass
        self._parameters = messageParameters
        self._sql_state = sqlState
        super().__init__(self._message)

    def getCondition(self) -> str | None:
        return self._condition

    getErrorClass = getCondition

    def getSqlState(self) -> str | None:
        return self._sql_state

    def getMessage(self) -> str:
        return self._message

    def getMessageParameters(self) -> dict[str, str] | None:
        if self._parameters is None:
            raise not_supported("getMessageParameters of this error", "Use getCondition() or the error's text.")
        return self._parameters

    def getQueryContext(self) -> NoReturn:
        raise not_supported("getQueryContext", "Read the place in the error's text.")

    @property
    def desc(self) -> str:
        return self._message

    def __str__(self) -> str:
        return self._message


class AnalysisException(PySparkException): ...


class ParseException(AnalysisException): ...


class TempTableAlreadyExistsException(AnalysisException): ...


class IllegalArgumentException(PySparkException): ...


class NumberFormatException(IllegalArgumentException): ...


class ArithmeticException(PySparkException): ...


class ArrayIndexOutOfBoundsException(PySparkException): ...


class DateTimeException(PySparkException): ...


class UnsupportedOperationException(PySparkException): ...


class StreamingQueryException(PySparkException): ...


class QueryExecutionException(PySparkException): ...


class PythonException(PySparkException): ...


class UnknownException(PySparkException): ...


class SparkException(PySparkException): ...


class SparkRuntimeException(PySparkException): ...


class SparkUpgradeException(PySparkException): ...


class SparkNoSuchElementException(PySparkException): ...


class PySparkValueError(PySparkException, ValueError): ...


class PySparkTypeError(PySparkException, TypeError): ...


class PySparkIndexError(PySparkException, IndexError): ...


class PySparkKeyError(PySparkException, KeyError): ...


class PySparkAttributeError(PySparkException, AttributeError): ...


class PySparkRuntimeError(PySparkException, RuntimeError): ...


class PySparkAssertionError(PySparkException, AssertionError): ...


class PySparkImportError(PySparkException, ImportError): ...


class PySparkNotImplementedError(PySparkException, NotImplementedError): ...


class ExecutionError(PySparkException):
    """What `dbutils` raises."""


def from_engine(error: dict[str, Any]) -> BaseException:
    """The exception for an engine's `ErrorData`."""
    if error["exception"] == "KeyboardInterrupt":
        return KeyboardInterrupt()
    if error["exception"] == "Py4JJavaError":
        return Py4JJavaError(error["message"], error["condition"])
    kind: type[PySparkException] = globals()[error["exception"]]
    condition = None if error.get("isUnnamed") else error["condition"]
    return kind(error["message"], condition, error.get("parameters"), sqlState=error.get("sqlState"))


def error[Kind: PySparkException](kind: type[Kind], condition: str, text: str, **parameters: str) -> Kind:
    return kind(f"[{condition}] {text}", condition, parameters or None)


def wrong_type(condition: str, argument: str, expected: str, value: object) -> PySparkTypeError:
    found = type(value).__name__
    text = f"Argument `{argument}` should be {expected}, got {found}."
    return error(PySparkTypeError, condition, text, arg_name=argument, arg_type=found)


def not_supported(feature: str, advice: str = "") -> BaseException:
    return from_engine(engine.call("refusal", feature=feature, advice=advice))


def lacking(feature: str, advice: str = "") -> Callable[..., NoReturn]:
    """A function or method of PySpark's that the lab lacks."""

    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise not_supported(feature, advice)

    return refuse


def lacking_names(module: str, names: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`, which refuses these names of PySpark's."""

    def refuse(name: str) -> NoReturn:
        if name in names.split():
            raise not_supported(f"{module}.{name}")
        raise AttributeError(f"module '{module}' has no attribute '{name}'")

    return refuse


__all__ = [
    name for name, value in list(globals().items()) if isinstance(value, type) and issubclass(value, PySparkException)
]  # pyright: ignore[reportUnsupportedDunderAll]
