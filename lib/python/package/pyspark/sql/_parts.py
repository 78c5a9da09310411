"""Arrays of numbers and of text, one after another in one buffer. lib/engine/columns is the engine's side."""

import re
import struct
import uuid
from collections.abc import Sequence
from typing import Any

_ALIGNMENT = 8

#: `struct`'s code for each type that crosses as one array.
NUMBER_CODES = {
    "boolean": "?",
    "byte": "b",
    "short": "h",
    "int": "i",
    "date": "i",
    "long": "q",
    "dayTimeInterval": "q",
    "float": "d",
    "double": "d",
}
CLOCK_FIELDS = ("year", "month", "day", "hour", "minute", "second", "microsecond")


class PartWriter:
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def add(self, part: bytes) -> None:
        self._pieces += len(part).to_bytes(_ALIGNMENT, "little"), part, bytes(-len(part) % _ALIGNMENT)

    def add_numbers(self, code: str, numbers: Sequence[Any]) -> None:
        self.add(struct.Struct(f"{len(numbers)}{code}").pack(*numbers))

    def add_texts(self, texts: Sequence[str]) -> None:
        """Two parts: a separator that none of the texts contains, and the texts joined by it."""
        separator = str(uuid.uuid4()) if "\0" in "".join(texts) else "\0"
        joined = separator.join(texts)
        self.add(separator.encode())
        # Half of a surrogate pair has no UTF-8, and Spark reads it as the replacement character.
        self.add((joined if joined.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", joined)).encode())

    def finish(self) -> bytes:
        return b"".join(self._pieces)


class PartReader:
    def __init__(self, parts: bytes) -> None:
        self._rest = memoryview(parts)

    def next(self) -> memoryview:
        end = _ALIGNMENT + int.from_bytes(self._rest[:_ALIGNMENT], "little")
        part, self._rest = self._rest[_ALIGNMENT:end], self._rest[end + -end % _ALIGNMENT :]
        return part

    def next_numbers(self, code: Any) -> list[Any]:
        return self.next().cast(code).tolist()

    def next_text(self) -> str:
        return str(self.next(), "utf-8")

    def next_texts(self) -> list[str]:
        separator = self.next_text()
        return self.next_text().split(separator)
