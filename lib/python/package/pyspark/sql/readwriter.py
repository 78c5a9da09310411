from typing import Any, Self

from pyspark.errors import AnalysisException, IllegalArgumentException, error, lacking, not_supported
from pyspark.sql._bridge import request
from pyspark.sql._keywords import check_keywords
from pyspark.sql._options import Options, Reader, Writer
from pyspark.sql._plan import Node, node, present
from pyspark.sql.column import Column, ColumnOrName, column_node, strict_node
from pyspark.sql.dataframe import DataFrame


class DataFrameReader(Reader):
    _is_streaming = False

    jdbc = lacking("JDBC")


class DataFrameWriter(Writer):
    def __init__(self, df: DataFrame) -> None:
        if df.isStreaming:
            text = "The method `write` can not be called on streaming Dataset/DataFrame."
            raise error(AnalysisException, "CALL_ON_STREAMING_DATASET_UNSUPPORTED", text)
        super().__init__(df)
        self._mode: str | None = None

    def mode(self, saveMode: str | None) -> Self:
        self._mode = saveMode or self._mode
        return self

    def _write(self, target: Node, mode: str | None, settings: Node) -> None:
        self._df._execute(node("write", target=target, mode=mode or self._mode, **settings))

    def save(
        self,
        path: str | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: Any = None,
        **options: object,
    ) -> None:
        settings = self._settings(format, partitionBy, options)
        path = path or self._take("path")
        if settings["format"] == "noop":
            request("discardRows", relation=self._df._plan)
        elif path is None:
            raise IllegalArgumentException("'path' is not specified.")
        else:
            self._write({"path": str(path)}, mode, settings)

    def saveAsTable(
        self, name: str, format: str | None = None, mode: str | None = None, partitionBy: Any = None, **options: object
    ) -> None:
        self._write(present(table=name), mode, self._settings(format, partitionBy, options))

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        is_overwrite = (self._mode or "").lower() == "overwrite" if overwrite is None else overwrite
        self._write(
            present(table=tableName, byPosition=True),
            "overwrite" if is_overwrite else "append",
            self._settings(None, None, {}),
        )

    def csv(self, path: str, mode: str | None = None, **options: Any) -> None:
        check_keywords(self, "csv", options)
        self.save(path, "csv", mode, **options)

    def json(self, path: str, mode: str | None = None, **options: Any) -> None:
        check_keywords(self, "json", options)
        self.save(path, "json", mode, **options)

    def parquet(self, path: str, mode: str | None = None, partitionBy: Any = None, **options: Any) -> None:
        check_keywords(self, "parquet", options)
        self.save(path, "parquet", mode, partitionBy, **options)

    def text(self, path: str, **options: Any) -> None:
        check_keywords(self, "text", options)
        self.save(path, "text", **options)

    orc, xml = lacking("the ORC format"), lacking("the XML format")
    jdbc = lacking("JDBC")
    bucketBy = lacking("bucketed tables (bucketBy)")
    sortBy = lacking("bucketed tables (sortBy)")


class DataFrameWriterV2(Options):
    def __init__(self, df: DataFrame, table: str) -> None:
        super().__init__()
        self._df = df
        self._table = table
        self._clauses: Node = {"properties": {}}

    def using(self, provider: str) -> Self:
        return self.format(provider)

    def tableProperty(self, property: str, value: str) -> Self:
        self._clauses["properties"][property] = value
        return self

    def partitionedBy(self, *cols: ColumnOrName) -> Self:
        keys = [column_node(col) for col in cols]
        if any(key["kind"] != "columnText" for key in keys):
            raise not_supported("partition transforms")
        self._clauses["partitionBy"] = [key["text"] for key in keys]
        return self

    def clusterBy(self, *cols: str) -> Self:
        self._clauses["clusterBy"] = list(cols)
        return self

    def _create(self, mode: str) -> None:
        self._df._execute(
            node("createTable", name=self._table, mode=mode, format=self._format, query=self._df._plan, **self._clauses)
        )

    def _require_table(self) -> None:
        self._df._execute(node("describe", target="table", name=self._table, extended=False))

    def create(self) -> None:
        self._create("create")

    def createOrReplace(self) -> None:
        self._create("replace")

    def replace(self) -> None:
        self._require_table()
        self._create("replace")

    def append(self) -> None:
        self._require_table()
        self._df.write.options(**self._options).saveAsTable(self._table, mode="append")

    def overwrite(self, condition: Column) -> None:
        where = strict_node(condition, "condition")
        self._df._execute(
            node("insert", table=self._table, query=self._df._plan, overwrite=False, byName=True, replaceWhere=where)
        )

    def overwritePartitions(self) -> None:
        self._require_table()
        self._df.write.options(**self._options, partitionOverwriteMode="dynamic").saveAsTable(
            self._table, mode="overwrite"
        )
