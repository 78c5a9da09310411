"""`spark.catalog`, over the statements that SQL has for the same things."""

from typing import NamedTuple

from pyspark.errors import AnalysisException, lacking
from pyspark.sql._bridge import request
from pyspark.sql._plan import node, option_text
from pyspark.sql.dataframe import DataFrame, view_plans
from pyspark.sql.types import Row, StructType


class CatalogMetadata(NamedTuple):
    name: str
    description: str | None


class Database(NamedTuple):
    name: str
    catalog: str | None
    description: str | None
    locationUri: str


class Table(NamedTuple):
    name: str
    catalog: str | None
    namespace: list[str] | None
    description: str | None
    tableType: str
    isTemporary: bool

    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace else None


class Column(NamedTuple):
    name: str
    description: str | None
    dataType: str
    nullable: bool
    isPartition: bool
    isBucket: bool
    isCluster: bool


class Function(NamedTuple):
    name: str
    catalog: str | None
    namespace: list[str] | None
    description: str | None
    className: str | None
    isTemporary: bool


def _function(parts: list[str]) -> Function:
    """A function of the catalog has a name of three parts; built-in and temporary ones have one."""
    if len(parts) == 1:
        return Function(parts[0], None, None, None, None, True)
    return Function(parts[2], parts[0], [parts[1]], None, None, False)


def _rows(kind: str, /, **fields: object) -> list[Row]:
    return DataFrame._execute(node(kind, **fields)).collect()


def _described(target: str, name: str | list[str]) -> list[Row]:
    return _rows("describe", target=target, name=name, extended=True)


def _section(rows: list[Row], heading: str) -> dict[str, str]:
    """The labels and values under one `#` heading of DESCRIBE EXTENDED."""
    labels = [row[0] for row in rows]
    found: dict[str, str] = {}
    for label, value, _ in rows[labels.index(heading) + 1 :] if heading in labels else []:
        if not label or (label.startswith("#") and label != "# col_name"):
            break
        found[label] = value
    return found


class Catalog:
    def currentCatalog(self) -> str:
        return request("currentNamespace")["catalog"]

    def currentDatabase(self) -> str:
        return request("currentNamespace")["schema"]

    def setCurrentCatalog(self, catalogName: str) -> None:
        _rows("use", target="catalog", name=catalogName)

    def setCurrentDatabase(self, dbName: str) -> None:
        _rows("use", target="schema", name=dbName)

    def _qualified(self, name: str | None, length: int) -> list[str]:
        parts = request("parseName", name=name) if name else []
        return [self.currentCatalog(), self.currentDatabase()][: length - len(parts)] + parts

    def listCatalogs(self, pattern: str | None = None) -> list[CatalogMetadata]:
        return [CatalogMetadata(row[0], None) for row in _rows("show", target="catalogs", like=pattern)]

    def listDatabases(self, pattern: str | None = None) -> list[Database]:
        return [
            self._database([self.currentCatalog(), row[0]]) for row in _rows("show", target="schemas", like=pattern)
        ]

    def getDatabase(self, dbName: str) -> Database:
        return self._database(self._qualified(dbName, 2))

    def _database(self, name: list[str]) -> Database:
        details = {row[0]: row[1] for row in _described("schema", name)}
        return Database(name[1].lower(), name[0].lower(), details.get("Comment"), details.get("Location") or "")

    def databaseExists(self, dbName: str) -> bool:
        try:
            self.getDatabase(dbName)
        except AnalysisException:
            return False
        return True

    def listTables(self, dbName: str | None = None, pattern: str | None = None) -> list[Table]:
        schema = self._qualified(dbName, 2)
        rows = _rows("show", target="tables", within=schema, like=pattern)
        return [self._table([name] if is_temporary else [*schema, name]) for _, name, is_temporary in rows]

    def getTable(self, tableName: str) -> Table:
        return self._table(request("parseName", name=tableName))

    def _table(self, name: list[str]) -> Table:
        details = _section(_described("table", name), "# Detailed Table Information")
        if "Catalog" not in details:
            return Table(name[-1], None, name[:-1], None, "TEMPORARY", True)
        return Table(
            name[-1].lower(), details["Catalog"], [details["Database"]], details.get("Comment"), details["Type"], False
        )

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        return request("tableExists", name=f"{dbName}.{tableName}" if dbName else tableName)

    def listColumns(self, tableName: str, dbName: str | None = None) -> list[Column]:
        name = f"{dbName}.{tableName}" if dbName else tableName
        rows = _described("table", name)
        partitions, clusters = _section(rows, "# Partition Information"), _section(rows, "# Clustering Information")
        return [
            Column(
                f.name,
                f.metadata.get("comment"),
                f.dataType.simpleString(),
                f.nullable,
                f.name in partitions,
                False,
                f.name in clusters,
            )
            for f in DataFrame(node("table", name=name)).schema
        ]

    def createTable(
        self,
        tableName: str,
        path: str | None = None,
        source: str | None = None,
        schema: StructType | None = None,
        description: str | None = None,
        **options: object,
    ) -> DataFrame:
        columns = schema and schema._spec()["fields"]
        texts = {key: option_text(value) for key, value in options.items()}
        _rows(
            "createTable",
            name=tableName,
            mode="create",
            location=path,
            format=source,
            columns=columns,
            comment=description,
            options=texts,
        )
        return DataFrame(node("table", name=tableName))

    createExternalTable = createTable

    def dropTempView(self, viewName: str) -> bool:
        view_plans.pop(f"temporary.{viewName.lower()}", None)
        return request("dropTemporaryView", name=viewName)

    def dropGlobalTempView(self, viewName: str) -> bool:
        view_plans.pop(f"globalTemporary.{viewName.lower()}", None)
        return request("dropTemporaryView", name=f"global_temp.{viewName}")

    def functionExists(self, functionName: str, dbName: str | None = None) -> bool:
        return request("functionExists", name=f"{dbName}.{functionName}" if dbName else functionName)

    def listFunctions(self, dbName: str | None = None, pattern: str | None = None) -> list[Function]:
        rows = _rows("show", target="functions", within=self._qualified(dbName, 2), like=pattern)
        return [_function(name.split(".") if name.count(".") == 2 else [name]) for (name,) in rows]

    def getFunction(self, functionName: str) -> Function:
        _described("function", functionName)
        name = functionName.lower()
        return _function([name] if (name,) in _rows("show", target="functions") else self._qualified(name, 3))

    def cacheTable(self, tableName: str, storageLevel: object = None) -> None:
        _rows("cache", table=tableName, isCached=True, isLazy=True)

    def uncacheTable(self, tableName: str) -> None:
        _rows("cache", table=tableName, isCached=False)

    def isCached(self, tableName: str) -> bool:
        return request("isCached", relation=node("table", name=tableName))

    def clearCache(self) -> None:
        _rows("cache", isCached=False)

    def refreshTable(self, tableName: str) -> None:
        """A table never goes stale here, so this only checks that it exists."""
        _described("table", tableName)

    def refreshByPath(self, path: str) -> None:
        request("refreshByPath", path=path)

    recoverPartitions = lacking("spark.catalog.recoverPartitions")
    registerFunction = lacking("spark.catalog.registerFunction", "Use spark.udf.register.")
