"""Requests to the engine, and the rows that it holds on Python's behalf."""

import uuid
import weakref
from typing import Any

from _lab import engine
from pyspark.sql._plan import Node, present


class HeldRows(dict[str, Any]):
    """A staged relation. Its rows are sent once, and dropped when no plan refers to it any more."""

    def __init__(self, schema: Node, columns: bytes, count: int) -> None:
        super().__init__(kind="staged", table=f"local_{uuid.uuid4().hex}", schema=schema)
        self._columns, self._count = columns, count
        self.send()
        _held[self["table"]] = self
        weakref.finalize(self, _unused.append, self["table"])

    def send(self) -> None:
        engine.call("holdRows", self._columns, table=self["table"], schema=self["schema"], count=self._count)


_held: weakref.WeakValueDictionary[str, HeldRows] = weakref.WeakValueDictionary()
_unused: list[str] = []


def request(method: str, /, **params: Any) -> Any:
    if _unused or _held:
        _settle_held_rows()
    return engine.call(method, **present(**params))


def _settle_held_rows() -> None:
    """Drops unused rows, and sends again those that went with an engine that Stop replaced."""
    unused = [_unused.pop() for _ in range(len(_unused))]
    held = dict(_held)
    for table in engine.call("settleRows", used=list(held), unused=unused):
        held[table].send()


def adopt(plan: Any) -> Any:
    """A plan from the engine, made to keep alive the held rows that it refers to."""
    if not _held or not isinstance(plan, dict | list):
        return plan
    if isinstance(plan, list):
        return [adopt(child) for child in plan]
    if plan.get("kind") == "staged" and plan["table"] in _held:
        return _held[plan["table"]]
    return {key: adopt(child) for key, child in plan.items()}
