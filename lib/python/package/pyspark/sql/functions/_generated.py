"""Python functions made from the signatures in the engine's registry, when one is first needed."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

from pyspark.errors import PySparkValueError, error, lacking, not_supported
from pyspark.sql._bridge import request
from pyspark.sql._local import literal
from pyspark.sql._plan import Node, call, node, option_text, spread
from pyspark.sql.column import Column, column_node, value_node
from pyspark.sql.functions._names import (
    NAMES,
    NUMBER_PARAMETERS,
    PARAMETER_LIMITS,
    REQUIRED_PARAMETERS,
    SKIPPED_DEFAULTS,
    TAKE_FRACTIONS,
    TAKE_LISTS,
    UNEXPORTED_NAMES,
)
from pyspark.sql.types import DataType

_lambda_ids = itertools.count(1)
#: For a generated function that is passed as a lambda, as in `transform("tags", lower)`.
_parameter_counts: dict[Callable[..., Column], int] = {}


@cache
def functions() -> dict[str, Callable[..., Column]]:
    refusals = {name: lacking(f"the function `{name}`") for name in NAMES | UNEXPORTED_NAMES}
    entries = [entry for entry in request("functionSignatures") if entry["name"] in refusals]
    return refusals | {entry["name"]: _define(entry["name"], entry["parameters"], entry["help"]) for entry in entries}


def _define(name: str, sql_parameters: list[Node], help_text: str) -> Callable[..., Column]:
    parameters = [
        each | {"isOptional": False} if each["name"] == REQUIRED_PARAMETERS.get(name) else each
        for each in sql_parameters[: PARAMETER_LIMITS.get(name)]
    ]

    def function(*args: Any, **kwargs: Any) -> Column:
        return Column(
            call(
                name, *(_argument(name, parameter, value) for parameter, value in _bind(name, parameters, args, kwargs))
            )
        )

    function.__name__ = function.__qualname__ = name
    function.__doc__ = help_text
    _parameter_counts[function] = len(parameters)
    return function


def _bind(name: str, parameters: list[Node], args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[tuple[Node, Any]]:
    """Pairs arguments with parameters as Python would. An optional one that is None counts as left out."""
    remaining = list(args)
    bound: list[tuple[Node, Any]] = []
    skipped: list[Node] = []
    for parameter in parameters:
        key = parameter["name"]
        if parameter["isRest"]:
            bound += [
                (parameter, value) for value in (spread(remaining, (list, set)) if name in TAKE_LISTS else remaining)
            ]
            remaining = []
            continue
        if not remaining and key not in kwargs and not parameter["isOptional"]:
            raise TypeError(f"{name}() missing 1 required positional argument: '{key}'")
        value = remaining.pop(0) if remaining else kwargs.pop(key, None)
        if value is None and parameter["isOptional"]:
            skipped.append(parameter)
        else:
            bound += [*((each, _stand_in(name, each["name"], key)) for each in skipped), (parameter, value)]
            skipped = []
    if remaining:
        raise TypeError(f"{name}() takes {len(parameters)} positional arguments but {len(args)} were given")
    if kwargs:
        raise TypeError(f"{name}() got an unexpected keyword argument '{next(iter(kwargs))}'")
    return bound


def _stand_in(name: str, skipped: str, given: str) -> Column:
    if skipped not in SKIPPED_DEFAULTS:
        raise not_supported(f"{name} with `{given}` but without `{skipped}`", "Pass both.")
    return Column(literal(SKIPPED_DEFAULTS[skipped]))


def _argument(name: str, parameter: Node, value: Any) -> Node:
    if parameter["isLambda"]:
        return _lambda(value)
    if not parameter["isLiteral"]:
        numbers = int | float if name in TAKE_FRACTIONS else int
        is_number = isinstance(value, numbers) and parameter["name"] in NUMBER_PARAMETERS.get(name, ())
        return literal(value) if is_number else column_node(value)
    if isinstance(value, DataType):
        return literal(value.json())
    if isinstance(value, dict):
        return call("map", *(literal(option_text(part)) for entry in value.items() for part in entry))
    return value_node(list(value) if parameter["name"] == "percentage" and isinstance(value, tuple) else value)


def _lambda(function: Callable[..., Column]) -> Node:
    import inspect

    count = _parameter_counts.get(function) or len(inspect.signature(function).parameters)
    if not 1 <= count <= 3:
        text = f"Function `{function.__name__}` should take between 1 and 3 arguments, not {count}."
        raise error(PySparkValueError, "WRONG_NUM_ARGS_FOR_HIGHER_ORDER_FUNCTION", text)
    names = [f"{letter}_{next(_lambda_ids)}" for letter in "xyz"[:count]]
    body = function(*(Column(node("column", parts=[name])) for name in names))
    if not isinstance(body, Column):
        text = f"Function `{function.__name__}` should return Column, got {type(body).__name__}."
        raise error(PySparkValueError, "HIGHER_ORDER_FUNCTION_SHOULD_RETURN_COLUMN", text)
    return node("lambda", parameters=names, body=body._node)
