"""Blocking calls to the engine worker, and the functions that it may call back."""

import json
from collections.abc import Callable
from typing import Any

from _lab import host

callbacks: list[Callable[..., Any]] = []


def call(method: str, attachment: bytes | None = None, /, **params: Any) -> Any:
    """The engine sees `attachment` as the parameter `bytes`. The result is JSON or bytes."""
    reply = host.current.call(method, json.dumps(params, separators=(",", ":"), allow_nan=False), attachment)
    if not isinstance(reply, str):
        return reply.to_bytes()
    outcome = json.loads(reply)
    if "error" in outcome:
        # Imported here because pyspark imports this module.
        from pyspark.errors import from_engine

        raise from_engine(outcome["error"])
    return outcome["result"]


def register(function: Callable[..., Any]) -> int:
    """Gives the handle by which the engine calls `function`, with arguments and a result of JSON or bytes."""
    callbacks.append(function)
    return len(callbacks) - 1
