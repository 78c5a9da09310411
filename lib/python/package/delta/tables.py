"""`DeltaTable`, as a way to write the statements that SQL has."""

from typing import Any, Self

from delta.builder import DeltaTableBuilder
from pyspark.errors import AnalysisException, error, lacking
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql._bridge import request
from pyspark.sql._local import literal
from pyspark.sql._plan import Node, node, quoted, spread
from pyspark.sql.column import ColumnOrName, condition_node
from pyspark.sql.merge import Assignments, MergeBuilder, assignment_nodes

__all__ = ["DeltaMergeBuilder", "DeltaOptimizeBuilder", "DeltaTable", "DeltaTableBuilder"]

type Condition = ColumnOrName | None


def _where(condition: Condition) -> Node | None:
    return None if condition is None else condition_node(condition)


def _required(assignments: Assignments | None, argument: str) -> Assignments:
    if assignments is None:
        raise ValueError(f"'{argument}' cannot be None")
    return assignments


class DeltaTable:
    def __init__(self, name: str | list[str], alias: str | None = None) -> None:
        self._name = name
        self._alias = alias
        self._frame_ids: set[int] = set()

    @classmethod
    def forName(cls, sparkSession: SparkSession, tableOrViewName: str) -> "DeltaTable":
        if not sparkSession.catalog.tableExists(tableOrViewName):
            raise error(AnalysisException, "DELTA_MISSING_DELTA_TABLE", f"`{tableOrViewName}` is not a Delta table.")
        return cls(tableOrViewName)

    @classmethod
    def forPath(cls, sparkSession: SparkSession, path: str, hadoopConf: dict[str, str] | None = None) -> "DeltaTable":
        if not cls.isDeltaTable(sparkSession, path):
            raise error(AnalysisException, "DELTA_MISSING_DELTA_TABLE", f"`{path}` is not a Delta table.")
        return cls(["delta", path])

    @staticmethod
    def isDeltaTable(sparkSession: SparkSession, identifier: str) -> bool:
        return request("isDeltaTable", path=identifier)

    @classmethod
    def create(cls, sparkSession: SparkSession | None = None) -> DeltaTableBuilder["DeltaTable"]:
        return DeltaTableBuilder("create", cls)

    @classmethod
    def createIfNotExists(cls, sparkSession: SparkSession | None = None) -> DeltaTableBuilder["DeltaTable"]:
        return DeltaTableBuilder("ifNotExists", cls)

    @classmethod
    def createOrReplace(cls, sparkSession: SparkSession | None = None) -> DeltaTableBuilder["DeltaTable"]:
        return DeltaTableBuilder("replace", cls)

    def _run(self, kind: str, /, **fields: Any) -> DataFrame:
        return DataFrame._execute(self._requalified(node(kind, table=self._name, **fields)))

    def alias(self, aliasName: str) -> "DeltaTable":
        return DeltaTable(self._name, aliasName)

    def toDF(self) -> DataFrame:
        df = DataFrame._opened(request("openFrame", relation=node("table", name=self._name)))
        df = df.alias(self._alias) if self._alias else df
        self._frame_ids.add(df._plan["id"])
        return df

    def _requalified(self, plan: Any) -> Any:
        """`plan` with the columns of `toDF()` named through this table, as a statement's target has no DataFrame."""
        if isinstance(plan, list):
            return [self._requalified(child) for child in plan]
        if not isinstance(plan, dict) or "id" in plan:
            return plan
        if plan.get("kind") == "columnText" and plan.get("origin") in self._frame_ids:
            return node("columnText", text=f"{quoted(self._qualifier())}.{plan['text']}")
        return {key: self._requalified(child) for key, child in plan.items()}

    def _qualifier(self) -> str:
        return self._alias or request("parseName", name=self._name)[-1]

    def delete(self, condition: Condition = None) -> None:
        self._run("delete", alias=self._alias, where=_where(condition))

    def update(self, condition: Condition = None, set: Assignments | None = None) -> None:
        self._run(
            "update", alias=self._alias, where=_where(condition), assignments=assignment_nodes(_required(set, "set"))
        )

    def merge(self, source: DataFrame, condition: ColumnOrName) -> "DeltaMergeBuilder":
        return DeltaMergeBuilder(self, source, condition)

    def history(self, limit: int | None = None) -> DataFrame:
        return self._run("describeHistory", limit=limit)

    def detail(self) -> DataFrame:
        return self._run("describeDetail")

    def vacuum(self, retentionHours: float | None = None) -> DataFrame:
        return self._run("vacuum", retainHours=retentionHours, dryRun=False)

    def optimize(self) -> "DeltaOptimizeBuilder":
        return DeltaOptimizeBuilder(self)

    def restoreToVersion(self, version: int) -> DataFrame:
        return self._run("restore", asOf={"version": version})

    def restoreToTimestamp(self, timestamp: str) -> DataFrame:
        return self._run("restore", asOf={"timestamp": literal(timestamp)})

    replace = lacking("DeltaTable.replace", "Use createOrReplace.")
    clone = cloneAtVersion = cloneAtTimestamp = lacking("DeltaTable.clone", "Use CREATE TABLE … CLONE.")
    convertToDelta = lacking("DeltaTable.convertToDelta")
    generate = lacking("DeltaTable.generate")
    upgradeTableProtocol = addFeatureSupport = dropFeatureSupport = lacking("changing a table's protocol")


class DeltaMergeBuilder(MergeBuilder):
    def __init__(self, target: DeltaTable, source: DataFrame, condition: ColumnOrName) -> None:
        super().__init__(target._name, target._alias, source, condition)
        self._target = target

    def whenMatchedUpdate(self, condition: Condition = None, set: Assignments | None = None) -> Self:
        return self._add("matched", "update", condition, _required(set, "set"))

    def whenMatchedUpdateAll(self, condition: Condition = None) -> Self:
        return self._add("matched", "update", condition)

    def whenMatchedDelete(self, condition: Condition = None) -> Self:
        return self._add("matched", "delete", condition)

    def whenNotMatchedInsert(self, condition: Condition = None, values: Assignments | None = None) -> Self:
        return self._add("notMatched", "insert", condition, _required(values, "values"))

    def whenNotMatchedInsertAll(self, condition: Condition = None) -> Self:
        return self._add("notMatched", "insert", condition)

    def whenNotMatchedBySourceUpdate(self, condition: Condition = None, set: Assignments | None = None) -> Self:
        return self._add("notMatchedBySource", "update", condition, _required(set, "set"))

    def whenNotMatchedBySourceDelete(self, condition: Condition = None) -> Self:
        return self._add("notMatchedBySource", "delete", condition)

    def execute(self) -> DataFrame:
        return DataFrame._execute(self._target._requalified(self._statement))


class DeltaOptimizeBuilder:
    def __init__(self, table: DeltaTable, condition: Condition = None) -> None:
        self._table = table
        self._condition = condition

    def where(self, partitionFilter: str) -> "DeltaOptimizeBuilder":
        return DeltaOptimizeBuilder(self._table, partitionFilter)

    def executeCompaction(self) -> DataFrame:
        return self.executeZOrderBy()

    def executeZOrderBy(self, *cols: str | list[str]) -> DataFrame:
        return self._table._run("optimize", where=_where(self._condition), zOrderBy=spread(cols))
