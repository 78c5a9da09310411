"""PySpark's API over the lab's engine. It builds plans and presents results; every rule is in the engine."""

import sys

from pyspark import core, errors
from pyspark._lacking import LackingModules
from pyspark.core import SparkConf, SparkContext, StorageLevel
from pyspark.errors import lacking_names
from pyspark.sql import Row

__version__ = "4.1.2"
__all__ = ["Row", "SparkConf", "SparkContext", "StorageLevel"]
__getattr__ = lacking_names(
    __name__,
    """Accumulator AccumulatorParam BarrierTaskContext Broadcast InheritableThread RDD SparkFiles StatusTracker
    TaskContext inheritable_thread_target""",
)

# Other paths by which notebooks import the same names.
for _alias in (
    "errors.exceptions",
    "errors.exceptions.base",
    "errors.exceptions.captured",
    "errors.exceptions.connect",
    "sql.utils",
):
    sys.modules[f"pyspark.{_alias}"] = errors
sys.modules["pyspark.storagelevel"] = sys.modules["pyspark.context"] = sys.modules["pyspark.conf"] = core
sys.meta_path.append(LackingModules())
