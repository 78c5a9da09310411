from collections.abc import Callable
from typing import Self

from pyspark.errors import AnalysisException, error
from pyspark.sql import DataFrame
from pyspark.sql._plan import Node, node, present, spread
from pyspark.sql.types import DataType, StructField, StructType
from pyspark.sql.types.nested import parse_type


class DeltaTableBuilder[Table]:
    """CREATE TABLE as chained calls."""

    def __init__(self, mode: str, open_table: Callable[[str | list[str]], Table]) -> None:
        self._open_table = open_table
        self._statement: Node = node("createTable", mode=mode, columns=[], properties={})

    def _set(self, **fields: object) -> Self:
        self._statement |= fields
        return self

    def tableName(self, identifier: str) -> Self:
        return self._set(name=identifier)

    def location(self, location: str) -> Self:
        return self._set(location=location)

    def comment(self, comment: str) -> Self:
        return self._set(comment=comment)

    def partitionedBy(self, *cols: str | list[str]) -> Self:
        return self._set(partitionBy=spread(cols))

    def clusterBy(self, *cols: str | list[str]) -> Self:
        return self._set(clusterBy=spread(cols))

    def property(self, key: str, value: str) -> Self:
        self._statement["properties"][key] = value
        return self

    def addColumn(
        self,
        colName: str,
        dataType: DataType | str,
        nullable: bool = True,
        generatedAlwaysAs: str | None = None,
        comment: str | None = None,
    ) -> Self:
        spec = parse_type(dataType)._spec()
        self._statement["columns"].append(
            present(name=colName, type=spec, nullable=nullable, generatedText=generatedAlwaysAs, comment=comment)
        )
        return self

    def addColumns(self, cols: StructType | list[StructField]) -> Self:
        for field in cols:
            self.addColumn(field.name, field.dataType, field.nullable, comment=field.metadata.get("comment"))
        return self

    def execute(self) -> Table:
        statement = dict(self._statement)
        if "name" not in statement:
            if "location" not in statement:
                raise error(
                    AnalysisException,
                    "DELTA_CREATE_TABLE_MISSING_TABLE_NAME_OR_LOCATION",
                    "Table name or location has to be specified.",
                )
            statement["name"] = ["delta", statement.pop("location")]
        DataFrame._execute(statement)
        return self._open_table(statement["name"])
