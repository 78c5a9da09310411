"""Plans are the JSON that lib/sql/plan describes, held as dicts."""

import os
from collections.abc import Iterable
from typing import Any

from pyspark.errors import wrong_type

type Node = dict[str, Any]

#: Set on a column of an outer query, which cannot be resolved until the subquery is placed in that query.
OUTER_MARK = "isOuterReference"


#: The fields that users fill with a str, or with a list of str. The engine trusts their types.
_REQUIRED_TEXT = {"name", "path", "row", "table", "text"}
_TEXT = _REQUIRED_TEXT | {"clusterBy", "format", "location", "mode", "partitionBy", "statistics", "subset", "zOrderBy"}

#: PySpark seeds these when their Column is made.
_DRAWN_ONCE = {"rand", "randn", "randstr", "shuffle", "uniform", "uuid"}


def text_of(value: object, argument: str) -> str:
    if not isinstance(value, str):
        raise wrong_type("NOT_STR", argument, "a str", value)
    return value


def present(**fields: Any) -> Node:
    """The fields that have a value: the engine expects optional ones to be absent, not null."""
    for name in _TEXT & fields.keys():
        value = fields[name]
        if value is not None or name in _REQUIRED_TEXT:
            for each in value if isinstance(value, list) else [value]:
                text_of(each, name)
    return {name: value for name, value in fields.items() if value is not None}


def node(kind: str, /, **fields: Any) -> Node:
    return present(kind=kind, **fields)


def call(name: str, /, *args: Node, **fields: Any) -> Node:
    return node("call", name=name, args=list(args), seed=new_seed() if name in _DRAWN_ONCE else None, **fields)


def new_seed() -> int:
    return int.from_bytes(os.urandom(6))


def spread(args: Iterable[Any]) -> list[Any]:
    """The arguments of a method that takes either several values or one list of them."""
    values = list(args)
    return list(values[0]) if len(values) == 1 and isinstance(values[0], list | tuple | set) else values


def listed(args: tuple[Any, ...]) -> list[Any]:
    """Like `spread`, for the DataFrame methods, which take a list but no tuple or set."""
    return list(args[0] if len(args) == 1 and isinstance(args[0], list) else args)


def names_of(names: str | Iterable[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
