import re
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn, Self

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.core import RDD_ADVICE, StorageLevel
from pyspark.errors import (
    PySparkAttributeError,
    PySparkTypeError,
    PySparkValueError,
    error,
    lacking,
    not_supported,
    wrong_type,
)
from pyspark.sql._bridge import request
from pyspark.sql._frame import PANDAS_ADVICE
from pyspark.sql._json_rows import JsonRows
from pyspark.sql._plan import Node, call, checked_text, listed, node, spread
from pyspark.sql.column import Column, ColumnOrName, column_node, value_node
from pyspark.sql.group import GroupedData
from pyspark.sql.observation import Observation
from pyspark.sql.stat import Statistics
from pyspark.sql.udtf import TableArg

if TYPE_CHECKING:
    from pyspark.sql.merge import MergeIntoWriter
    from pyspark.sql.readwriter import DataFrameWriter, DataFrameWriterV2
    from pyspark.sql.streaming import DataStreamWriter

#: The plans behind temporary views, which keeps their held rows alive.
view_plans: dict[str, Node] = {}


class _JavaFrame(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lacking(f"DataFrame._jdf.{name}")


class DataFrame(Statistics):
    _storage_level = StorageLevel.NONE

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, list | tuple):
            return self.select(*item)
        if isinstance(item, int):
            return self._column_at(item)
        if not isinstance(item, str):
            raise wrong_type(
                "NOT_COLUMN_OR_FLOAT_OR_INT_OR_LIST_OR_STR", "item", "a Column, float, integer, list or string", item
            )
        column = self._own_column(item)
        if self._known_analysis is None or item not in self.columns:
            self.select(column)
        return column

    def __getattr__(self, name: str) -> Column:
        if name.startswith("__") or name in ("_plan", "_known_analysis"):
            raise AttributeError(name)
        if name == "_jdf":  # Python comes here when a property raises an AttributeError.
            return object.__getattribute__(self, name)
        if name not in self.columns:
            meant = request("nearMiss", name=name, candidates=dir(self))
            text = f"Attribute `{name}` is not supported." + (f" Did you mean `{meant}`?" if meant else "")
            raise error(PySparkAttributeError, "ATTRIBUTE_NOT_SUPPORTED", text, attr_name=name)
        return self._own_column(name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *filter(str.isidentifier, self.columns)})

    def colRegex(self, colName: str) -> Column:
        quoted = re.fullmatch(r"(?:(.+)\.)?`(.+)`", checked_text(colName, "colName"), re.DOTALL)
        return Column(node("columnPattern", qualifier=quoted[1], pattern=quoted[2])) if quoted else self[colName]

    def metadataColumn(self, colName: str) -> Column:
        return self[colName]

    def scalar(self) -> Column:
        return Column(node("scalarSubquery", query=self._plan))

    def exists(self) -> Column:
        return Column(node("exists", query=self._plan))

    def groupBy(self, *cols: Any) -> GroupedData:
        return GroupedData(self, node("plain", keys=self._keys(cols)))

    groupby = groupBy

    def rollup(self, *cols: Any) -> GroupedData:
        return GroupedData(self, node("rollup", keys=self._keys(cols)))

    def cube(self, *cols: Any) -> GroupedData:
        return GroupedData(self, node("cube", keys=self._keys(cols)))

    def groupingSets(self, groupingSets: list[list[Any]], *cols: Any) -> GroupedData:
        return GroupedData(
            self, node("sets", keys=self._keys(cols), sets=[self._keys(tuple(each)) for each in groupingSets])
        )

    def agg(self, *exprs: Column | dict[str, str]) -> "DataFrame":
        return self.groupBy().agg(*exprs)

    def repartition(self, numPartitions: Any, *cols: Any) -> Self:
        count, keys = (numPartitions, cols) if isinstance(numPartitions, int) else (None, (numPartitions, *cols))
        return self._then("repartition", count=count, keys=[column_node(col) for col in spread(keys)])

    def repartitionByRange(self, numPartitions: Any, *cols: Any) -> Self:
        if isinstance(numPartitions, int) and not cols:
            raise error(PySparkValueError, "CANNOT_BE_EMPTY", "At least one partition-by expression must be specified.")
        return self.repartition(numPartitions, *cols)

    def repartitionById(self, numPartitions: int, partitionIdCol: ColumnOrName) -> Self:
        return self.repartition(numPartitions, partitionIdCol)

    def coalesce(self, numPartitions: int) -> Self:
        if not isinstance(numPartitions, int):
            raise Py4JError("coalesce takes a number of partitions. For columns, use functions.coalesce.")
        return self._then("repartition", count=numPartitions, keys=[], isCoalesce=True)

    def hint(self, name: str, *parameters: Any) -> Self:
        values = listed(parameters)
        for value in values:
            if not isinstance(value, Column | float | int | list | str):
                raise wrong_type("DISALLOWED_TYPE_FOR_CONTAINER", "parameters", "columns, numbers or strings", value)
        return self._then("hint", name=checked_text(name, "name"), parameters=list(map(value_node, values)))

    def cache(self) -> Self:
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        self._execute(node("cache", frame=self._plan, isCached=True))
        self._storage_level = storageLevel
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        self._execute(node("cache", frame=self._plan, isCached=False))
        self._storage_level = StorageLevel.NONE
        return self

    @property
    def storageLevel(self) -> StorageLevel:
        if not request("isCached", relation=self._plan):
            return StorageLevel.NONE
        return self._storage_level if self.is_cached else StorageLevel.MEMORY_AND_DISK_DESER

    @property
    def is_cached(self) -> bool:
        return self._storage_level != StorageLevel.NONE

    def localCheckpoint(self, eager: bool = True, storageLevel: StorageLevel | None = None) -> "DataFrame":
        rows = self.sparkSession.createDataFrame(self.collect(), self.schema)
        return rows._then("checkpoint", origins=request("columnOrigins", relation=self._plan))

    def checkpoint(self, eager: bool = True) -> "DataFrame":
        if self.sparkSession.sparkContext.getCheckpointDir() is None:
            text = "Checkpoint directory has not been set in the SparkContext. Call setCheckpointDir first."
            raise Py4JJavaError(text, "_LEGACY_ERROR_TEMP_3016")
        return self.localCheckpoint(eager)

    def observe(self, observation: Observation | str, *exprs: Column) -> Self:
        if not exprs:
            raise error(PySparkValueError, "CANNOT_BE_EMPTY", "At least one exprs must be specified.")
        if not all(isinstance(expr, Column) for expr in exprs):
            raise error(PySparkTypeError, "NOT_LIST_OF_COLUMN", "Argument `exprs` should be a list[Column].")
        metrics = [expr._node for expr in exprs]
        if isinstance(observation, str):
            return self._then("observe", name=observation, metrics=metrics)
        if not isinstance(observation, Observation):
            raise AssertionError("observation should be an Observation or a str")
        observation._attach()
        return self._then("observe", name=observation._name, metrics=metrics, observation=observation._id)

    def toJSON(self, use_unicode: bool = True) -> JsonRows:
        if self.isStreaming:
            self.count()  # Fails, as every action on a stream does.
        texts = self.select(Column(call("to_json", call("struct", node("star")))))
        return JsonRows(texts, str if use_unicode else str.encode)

    @property
    def _jdf(self) -> SimpleNamespace:
        """Only as far as `df._jdf.sparkSession()`, which older `foreachBatch` functions use to run SQL."""
        if not request("hasJvm"):
            text = "Attribute `_jdf` is not supported on serverless compute. Use `df.sparkSession`."
            raise error(PySparkAttributeError, "JVM_ATTRIBUTE_NOT_SUPPORTED", text)
        return _JavaFrame(sparkSession=lambda: self.sparkSession)

    def inputFiles(self) -> list[str]:
        return request("inputFiles", relation=self._plan)

    def sameSemantics(self, other: "DataFrame") -> bool:
        if not isinstance(other, DataFrame):
            raise wrong_type("NOT_DATAFRAME", "other", "a DataFrame", other)
        return request("semantics", relation=self._plan) == request("semantics", relation=other._plan)

    def semanticHash(self) -> int:
        return request("semantics", relation=self._plan)["hash"]

    def isLocal(self) -> bool:
        return False

    @property
    def executionInfo(self) -> NoReturn:
        if not request("hasJvm"):
            raise not_supported("DataFrame.executionInfo")
        text = "Calling property or member 'queryExecution' is not supported in PySpark Classic."
        raise error(PySparkValueError, "CLASSIC_OPERATION_NOT_SUPPORTED_ON_DF", text)

    def _create_view(self, name: str, mode: str, scope: str) -> None:
        self._execute(node("createView", name=name, mode=mode, scope=scope, query=self._plan))
        view_plans[f"{scope}.{name.lower()}"] = self._plan

    def createTempView(self, name: str) -> None:
        self._create_view(name, "create", "temporary")

    def createOrReplaceTempView(self, name: str) -> None:
        self._create_view(name, "replace", "temporary")

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self._create_view(name, "create", "globalTemporary")

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self._create_view(name, "replace", "globalTemporary")

    @property
    def write(self) -> "DataFrameWriter":
        from pyspark.sql.readwriter import DataFrameWriter

        return DataFrameWriter(self)

    @property
    def writeStream(self) -> "DataStreamWriter":
        from pyspark.sql.streaming import DataStreamWriter

        return DataStreamWriter(self)

    def writeTo(self, table: str) -> "DataFrameWriterV2":
        from pyspark.sql.readwriter import DataFrameWriterV2

        return DataFrameWriterV2(self, table)

    def mergeInto(self, table: str, condition: Column) -> "MergeIntoWriter":
        from pyspark.sql.merge import MergeIntoWriter

        return MergeIntoWriter(self, table, condition)

    def asTable(self) -> TableArg:
        return TableArg(self)

    dropDuplicatesWithinWatermark = lacking("watermarks (dropDuplicatesWithinWatermark)", "Use dropDuplicates.")
    mapInArrow = lacking("DataFrame.mapInArrow", PANDAS_ADVICE)
    mapInPandas = lacking("DataFrame.mapInPandas", PANDAS_ADVICE)
    pandas_api = lacking("DataFrame.pandas_api", PANDAS_ADVICE)
    plot = property(lacking("DataFrame.plot", "Use display(df), whose grid draws charts."))
    rdd = property(lacking("RDDs (DataFrame.rdd)", RDD_ADVICE))
    sql_ctx = property(lacking("SQLContext", "Use `df.sparkSession`."))
    toArrow = lacking("DataFrame.toArrow", PANDAS_ADVICE)
    toPandas = lacking("DataFrame.toPandas", PANDAS_ADVICE)
    withWatermark = lacking(
        "watermarks (withWatermark)", "Aggregate in complete or update mode, or use dropDuplicates."
    )
