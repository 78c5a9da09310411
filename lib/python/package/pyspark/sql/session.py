import string
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from pyspark.core import SparkConf, SparkContext
from pyspark.errors import PySparkTypeError, error, lacking
from pyspark.sql._bridge import request
from pyspark.sql._local import local_relation
from pyspark.sql._plan import Node, checked_text, option_text
from pyspark.sql.catalog import Catalog
from pyspark.sql.column import Column, value_node
from pyspark.sql.conf import RuntimeConfig
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.readwriter import DataFrameReader
from pyspark.sql.streaming import DataStreamReader, StreamingQueryManager
from pyspark.sql.tvf import TableValuedFunction
from pyspark.sql.types import DataType
from pyspark.sql.udf import UDFRegistration


class _SqlFormatter(string.Formatter):
    """Fills the `{name}` fields of `spark.sql`: a DataFrame by a name of its own, a value as a literal."""

    def __init__(self) -> None:
        self.frames: dict[str, Node] = {}

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, DataFrame):
            name = f"_frame_{value._plan['id']}"
            self.frames[name] = value._plan
            return name
        if isinstance(value, Column):
            if value._node["kind"] != "columnText":
                raise ValueError(
                    f"{value} in kwargs should be a plain column reference such as `df.col` or `col('column')`"
                )
            return value._node["text"]
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return format(value, format_spec)


class Builder:
    """A notebook has one session, so a builder can only find it and change its settings."""

    def __init__(self, settings: dict[str, object] | None = None) -> None:
        self._settings = settings or {}

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: dict[str, object] | None = None,
    ) -> "Builder":
        added = dict(conf.getAll()) if conf else map or ({key: value} if key else {})
        return Builder({**self._settings, **added})

    def appName(self, name: str) -> Self:
        return self

    def master(self, master: str) -> Self:
        return self

    def enableHiveSupport(self) -> Self:
        return self

    remote = lacking("remote Spark sessions")

    def getOrCreate(self) -> "SparkSession":
        for key, value in self._settings.items():
            request("confSetByBuilder", key=key, value=option_text(value))
        return SparkSession.active()


class SparkSession:
    Builder = Builder
    builder = Builder()
    catalog = Catalog()
    conf = RuntimeConfig()
    streams = StreamingQueryManager()
    tvf = TableValuedFunction()
    udf = UDFRegistration()
    version = "4.1.2"
    _active: ClassVar["SparkSession | None"] = None

    def __init__(self, sparkContext: SparkContext | None = None) -> None:
        """Every session object is a view of the notebook's one session."""

    @classmethod
    def active(cls) -> "SparkSession":
        SparkSession._active = SparkSession._active or SparkSession()
        return SparkSession._active

    getActiveSession = active

    @property
    def sparkContext(self) -> SparkContext:
        return SparkContext()

    @property
    def read(self) -> DataFrameReader:
        return DataFrameReader()

    @property
    def readStream(self) -> DataStreamReader:
        return DataStreamReader()

    def table(self, tableName: str) -> DataFrame:
        return self.read.table(tableName)

    def sql(self, sqlQuery: str, args: dict[str, Any] | list[Any] | None = None, **kwargs: Any) -> DataFrame:
        checked_text(sqlQuery, "sqlQuery")
        if not isinstance(args, dict | list | None):
            raise error(PySparkTypeError, "INVALID_TYPE", f"Argument `args` should not be a {type(args).__name__}.")
        formatter = _SqlFormatter()
        text = formatter.format(sqlQuery, **kwargs) if kwargs else sqlQuery
        named = {name: value_node(value) for name, value in args.items()} if isinstance(args, dict) else None
        positional = [value_node(value) for value in args] if isinstance(args, list) else None
        return DataFrame._opened(
            request("runSql", text=text, named=named, positional=positional, frames=formatter.frames)
        )

    def createDataFrame(
        self,
        data: Iterable[Any],
        schema: DataType | str | Sequence[str] | None = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        if isinstance(data, DataFrame):
            raise error(PySparkTypeError, "INVALID_TYPE", "Argument `data` should not be a DataFrame.")
        plan = local_relation(data, schema, is_verified=verifySchema)
        return DataFrame(plan, {"schema": plan["schema"], "isStreaming": False})

    def range(self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None) -> DataFrame:
        return self.tvf.range(start, end, step, numPartitions)

    def stop(self) -> None:
        """Stops the streams. The notebook's session itself goes on."""
        for query in self.streams.active:
            query.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()

    newSession = lacking("SparkSession.newSession")
    addArtifact = addArtifacts = lacking("artifacts")
    addTag = removeTag = getTags = clearTags = lacking("operation tags")
    interruptAll = interruptOperation = interruptTag = lacking("interrupting from code", "Press Stop.")
    registerProgressHandler = removeProgressHandler = clearProgressHandlers = lacking("progress handlers")
    copyFromLocalToFs = lacking("SparkSession.copyFromLocalToFs", "Use dbutils.fs.cp.")
    client = property(lacking("SparkSession.client"))
    dataSource = property(lacking("Python data sources"))
    profile = property(lacking("SparkSession.profile"))
    udtf = property(lacking("registering a Python table function for SQL", "Call it from Python."))
    _jvm = _jsparkSession = _jsc = property(lacking("access to the JVM"))
