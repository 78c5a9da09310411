"""On classic compute a dict passes through Java's hash maps, and comes out in their order.

Spark promises no order, but this one depends only on the keys, so notebooks show the same one every time.
"""

import struct
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any

from pyspark.sql._bridge import request

type Keys = tuple[Any, ...]

_BITS = 2**32 - 1
_LOAD_FACTOR = 0.75
_DEFAULT_BUCKETS = 16
_LARGEST_ORDERED_SCALA_MAP = 4
#: The kinds of key whose hash the lab knows. Other dicts keep their order.
_HASHED = {"string", "boolean", "byte", "short", "int", "long", "double", "date"}


def _java_hash(key: Any, is_long: bool = False) -> int:
    if isinstance(key, str):
        units = key.encode("utf-16-le", "surrogatepass")
        result = 0
        for (unit,) in struct.iter_unpack("<H", units):
            result = (result * 31 + unit) & _BITS
        return result
    if isinstance(key, bool):
        return 1231 if key else 1237
    if isinstance(key, date):
        key = key.toordinal() - date(1970, 1, 1).toordinal()
    elif isinstance(key, float):
        key, is_long = struct.unpack("<q", struct.pack("<d", key))[0], True
    elif not isinstance(key, int):
        return 0
    return (key ^ key >> 32 if is_long or not -(2**31) <= key < 2**31 else key) & _BITS


def _in_buckets(keys: Keys, capacity: int, is_long: bool = False) -> Keys:
    """The order of a HashMap that was made for `capacity` keys and then given `keys`."""
    buckets = 1 << max(capacity - 1, 0).bit_length()
    while len(keys) > buckets * _LOAD_FACTOR:
        buckets *= 2
    hashes = {key: _java_hash(key, is_long) for key in keys}
    return tuple(sorted(keys, key=lambda key: (hashes[key] ^ hashes[key] >> 16) % buckets))


def _unpickled(keys: Keys) -> Keys:
    return _in_buckets(_in_buckets(keys[::-1], _DEFAULT_BUCKETS), int(len(keys) / _LOAD_FACTOR) + 1)


def _reordered(dicts: list[dict[Any, Any]], kind: str, order: Callable[[Keys], Keys]) -> list[dict[Any, Any]]:
    if kind not in _HASHED or all(len(each) < 2 for each in dicts) or not request("hasJvm"):
        return dicts
    # The rows of one column mostly have the same keys.
    remembered = lru_cache(order)
    return [{key: each[key] for key in remembered(tuple(each))} for each in dicts]


def as_sent(dicts: list[dict[Any, Any]], kind: str) -> list[dict[Any, Any]]:
    """Dicts with keys of this `kind`, as they reach Spark."""
    return _reordered(dicts, kind, _unpickled)


def as_received(dicts: list[dict[Any, Any]], kind: str) -> list[dict[Any, Any]]:
    """Maps with keys of this `kind`, as they reach Python."""
    return _reordered(dicts, kind, lambda keys: _in_buckets(keys, len(keys), kind == "long"))


def _scala_hash(key: str) -> int:
    mixed = _java_hash(key)
    mixed = (mixed + ~(mixed << 9)) & _BITS
    mixed ^= mixed >> 14
    mixed = (mixed + (mixed << 4)) & _BITS
    return mixed ^ mixed >> 10


def _in_trie(keys: Keys, shift: int = 0) -> Keys:
    """Scala's map branches on five bits of the hash at a time. A node lists its own keys before its children's."""
    if len(keys) == 1 or shift >= 32:
        return keys
    slots: dict[int, list[str]] = {}
    for key in keys:
        slots.setdefault(_scala_hash(key) >> shift & 31, []).append(key)
    ordered = sorted(slots, key=lambda slot: (len(slots[slot]) > 1, slot))
    return tuple(key for slot in ordered for key in _in_trie(tuple(slots[slot]), shift + 5))


def as_argument(entries: dict[str, str]) -> dict[str, str]:
    """A dict as a method such as `agg` sees it."""

    def order(keys: Keys) -> Keys:
        java = _in_buckets(keys, _DEFAULT_BUCKETS)
        return _in_trie(java) if len(keys) > _LARGEST_ORDERED_SCALA_MAP else java

    return _reordered([entries], "string", order)[0]
