"""What a cell shows. lib/kernel/output.ts has the shapes."""

import io
import json
from typing import Any

from _lab import host

LINE_WIDTH = 79


def emit(output: dict[str, Any]) -> None:
    host.current.emit(json.dumps(output))


class CellStream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`, written under the cell that is running."""

    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def writable(self) -> bool:
        return True

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        host.current.write(self.name, text)
        return len(text)


def pretty(value: Any, indent: int = 0) -> str:
    """A value as a notebook echoes it: a long list or dict has one item to a line."""
    text = repr(value)
    if indent + len(text) <= LINE_WIDTH or type(value) not in (list, tuple, dict) or not value or indent > 20:
        return text
    if isinstance(value, dict):
        items = [f"{key!r}: {pretty(item, indent + 1)}" for key, item in value.items()]
    else:
        items = [pretty(item, indent + 1) for item in value]
    closing = ",)" if isinstance(value, tuple) and len(value) == 1 else text[-1]
    return text[0] + (",\n" + " " * (indent + 1)).join(items) + closing
