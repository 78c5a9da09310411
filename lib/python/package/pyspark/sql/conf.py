from typing import Any

from _lab import engine
from pyspark.errors import IllegalArgumentException
from pyspark.sql._bridge import request
from pyspark.sql._plan import checked_text, option_text

_NO_DEFAULT: Any = object()


class RuntimeConfig:
    def get(self, key: str, default: str | None = _NO_DEFAULT) -> str | None:
        if default is _NO_DEFAULT:
            return request("confGet", key=key)
        return engine.call("confGet", key=key, fallback=None if default is None else checked_text(default, "default"))

    def set(self, key: str, value: object) -> None:
        if value is None:
            raise IllegalArgumentException(f"requirement failed: value cannot be null for key: {key}")
        request("confSet", key=key, value=option_text(value))

    def unset(self, key: str) -> None:
        request("confUnset", key=key)

    @property
    def getAll(self) -> dict[str, str]:
        return dict(request("confAll"))

    def isModifiable(self, key: str) -> bool:
        return request("confIsModifiable", key=key)
