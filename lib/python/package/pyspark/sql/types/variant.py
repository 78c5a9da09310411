"""A VARIANT in Python. It keeps the engine's text, whose spelling `lib/sql/values/variant.ts` describes."""

import base64
import datetime as dt
import json
import math
import struct
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pyspark.errors import not_supported

#: Stands for the escaped slash of a tag, which `json` would not tell from a plain one.
_TAG = "\0tag:"
_MAX_DIGITS = 38


def _instant(text: str) -> dt.datetime:
    return dt.datetime.fromisoformat(text).astimezone(dt.UTC)


_TAGGED: dict[str, Callable[[Any], Any]] = {
    "binary": base64.b64decode,
    "date": dt.date.fromisoformat,
    "timestamp": _instant,
    "timestampNtz": dt.datetime.fromisoformat,
    "double": float,
    "float": lambda number: struct.unpack("f", struct.pack("f", float(number)))[0],
}


def _read_object(members: dict[str, Any]) -> Any:
    name = next(iter(members), "")
    return _TAGGED[name.removeprefix(_TAG)](members[name]) if name.startswith(_TAG) else members


def _read_fraction(text: str) -> float | Decimal:
    return float(text) if "E" in text or text.endswith(".0") else Decimal(text)


def _read_integer(text: str) -> int | Decimal:
    return int(text) if -(2**63) <= int(text) < 2**63 else Decimal(text)


def _parsed_number(text: str) -> int | float | Decimal:
    exact = Decimal(text)
    if "e" in text.lower() or max(len(exact.as_tuple().digits), len(text.partition(".")[2])) > _MAX_DIGITS:
        return float(text)
    return (exact or abs(exact)) if "." in text else int(text)


def _json(value: Any, scalar: Callable[[Any], str]) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{scalar(name)}:{_json(value[name], scalar)}" for name in sorted(value)) + "}"
    return "[" + ",".join(_json(each, scalar) for each in value) + "]" if isinstance(value, list) else scalar(value)


def _held_scalar(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}e0"
    if not isinstance(value, float):
        return json.dumps(value, ensure_ascii=False)
    if not math.isfinite(value):
        return f'{{"\\/double":"{json.dumps(value)}"}}'
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return f"{value!r}E0"
    digits, _, exponent = format(Decimal(repr(value)).normalize(), "E").partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def _shown_scalar(value: Any) -> str:
    if isinstance(value, bytes):
        return f'"{base64.b64encode(value).decode()}"'
    if isinstance(value, dt.date):
        return f'"{value}"'
    return str(value) if isinstance(value, float | Decimal) else json.dumps(value)


class VariantVal:
    def __init__(self, text: str) -> None:
        self._text = text

    @classmethod
    def parseJson(cls, json_str: str) -> "VariantVal":
        return cls(_json(json.loads(json_str, parse_float=_parsed_number, parse_int=_parsed_number), _held_scalar))

    def toJson(self, zone_id: str = "UTC") -> str:
        if zone_id != "UTC" and '{"\\/timestamp"' in self._text:
            raise not_supported("a time zone other than UTC for `toJson`")
        return _json(self.toPython(), _shown_scalar)

    def toPython(self) -> Any:
        text = self._text.replace('{"\\/', "{" + json.dumps(_TAG)[:-1])
        return json.loads(text, object_hook=_read_object, parse_float=_read_fraction, parse_int=_read_integer)

    def __str__(self) -> str:
        return self.toJson()

    def __repr__(self) -> str:
        return f"VariantVal({self})"


def held_text(value: VariantVal) -> str:
    return value._text
