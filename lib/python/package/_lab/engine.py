"""Blocking calls to the engine worker, and the functions that it may call back."""

import json
from collections.abc import Callable
from typing import Any

from _lab import host

callbacks: list[Callable[..., Any]] = []


def call(method: str, /, **params: Any) -> Any:
    outcome = json.loads(host.current.call(method, json.dumps(params, separators=(",", ":"), allow_nan=False)))
    if "error" in outcome:
        # Imported here because pyspark imports this module.
        from pyspark.errors import from_engine

        raise from_engine(outcome["error"])
    return outcome["result"]


def register(function: Callable[..., Any]) -> int:
    """Gives the handle by which the engine calls `function`, with JSON arguments and for a JSON result."""
    callbacks.append(function)
    return len(callbacks) - 1
