"""Plans are the JSON that lib/sql/plan describes, held as dicts."""

import json
import os
from collections.abc import Iterable
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import wrong_type

type Node = dict[str, Any]

#: Set on a column of an outer query, which cannot be resolved until the subquery is placed in that query.
OUTER_MARK = "isOuterReference"


#: The fields that users fill with a str, or with a list of str. The engine trusts their types.
_REQUIRED_TEXT = {"name", "path", "row", "table", "text"}
_TEXT = _REQUIRED_TEXT | {"clusterBy", "format", "location", "mode", "partitionBy", "statistics", "subset", "zOrderBy"}

#: PySpark seeds these when their Column is made.
_DRAWN_ONCE = {"rand", "randn", "randstr", "shuffle", "uniform", "uuid"}


def checked_text(value: object, argument: str) -> str:
    if not isinstance(value, str):
        raise wrong_type("NOT_STR", argument, "a str", value)
    return value


def text_of(value: object, argument: str, *, is_element: bool = False) -> str:
    """A str that PySpark hands to Java unchecked, as an argument or as an element of one."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        iter(value)  # Py4J takes a Column for a list, and fails to iterate over it.
    kind = Py4JJavaError if is_element or value is None else Py4JError
    raise kind(f"Argument `{argument}` should be a str, got {type(value).__name__}.")


def texts_of(values: Iterable[object], argument: str) -> list[str]:
    return [text_of(value, argument, is_element=True) for value in values]


def int_of(value: object, argument: str) -> int:
    """An int that PySpark hands to Java unchecked."""
    if type(value) is not int or not -(2**31) <= value < 2**31:
        raise Py4JError(f"Argument `{argument}` should be a 32-bit int, got {value!r}.")
    return value


def present(**fields: Any) -> Node:
    """The fields that have a value: the engine expects optional ones to be absent, not null."""
    for name in _TEXT & fields.keys():
        value = fields[name]
        if isinstance(value, list):
            texts_of(value, name)
        elif value is not None or name in _REQUIRED_TEXT:
            text_of(value, name)
    return {name: value for name, value in fields.items() if value is not None}


def node(kind: str, /, **fields: Any) -> Node:
    return present(kind=kind, **fields)


def call(name: str, /, *args: Node, **fields: Any) -> Node:
    return node("call", name=name, args=list(args), seed=new_seed() if name in _DRAWN_ONCE else None, **fields)


def has_outer_reference(plan: Node) -> bool:
    return OUTER_MARK in json.dumps(plan)


def new_seed() -> int:
    return int.from_bytes(os.urandom(6))


def spread(args: Iterable[Any], kinds: tuple[type, ...] = (list, tuple, set)) -> list[Any]:
    """The arguments of a method that takes either several values or one list of them."""
    values = list(args)
    return list(values[0]) if len(values) == 1 and isinstance(values[0], kinds) else values


def listed(args: tuple[Any, ...]) -> list[Any]:
    """Like `spread`, for the DataFrame methods, which take a list but no tuple or set."""
    return spread(args, (list,))


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
