"""`pyspark.sql.functions`: the engine's registry, plus the functions whose Python form differs from SQL's."""

from typing import Any

from pyspark.sql.functions import _generated, _special
from pyspark.sql.functions._names import UNEXPORTED_NAMES


def __getattr__(name: str) -> Any:
    if name in _special.__all__:
        return getattr(_special, name)
    if name == "__all__":
        return [each for each in __dir__() if each not in UNEXPORTED_NAMES]
    if name.startswith("__") or name not in _generated.functions():
        raise AttributeError(f"module 'pyspark.sql.functions' has no attribute '{name}'")
    return _generated.functions()[name]


def __dir__() -> list[str]:
    return sorted({*_special.__all__, *_generated.functions()})
