"""What batch and streaming readers and writers share."""

from typing import Any, Self

from pyspark.errors import AnalysisException, error, lacking, wrong_type
from pyspark.sql._bridge import request
from pyspark.sql._keywords import check_keywords
from pyspark.sql._plan import Node, checked_text, node, option_text, spread, text_of
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.types import StructType
from pyspark.sql.types.nested import has_sized_text, parse_type, type_spec


class Options:
    def __init__(self) -> None:
        self._format: str | None = None
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        self._format = str(source)
        return self

    def option(self, key: str, value: object) -> Self:
        self._take(text_of(key, "key"))
        if value is not None:
            self._options[key] = option_text(value)
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            self.option(key, value)
        return self

    def _given(self, options: dict[str, object]) -> Self:
        """Keyword arguments, among which None leaves an earlier setting alone."""
        return self.options(**{key: value for key, value in options.items() if value is not None})

    def _take(self, key: str) -> str | None:
        """Removes an option, in whichever case it was spelled."""
        spelled = next((each for each in self._options if each.lower() == key.lower()), None)
        return None if spelled is None else self._options.pop(spelled)


class Reader(Options):
    _is_streaming: bool
    _schema: Node | str | None = None

    def schema(self, schema: StructType | str) -> Self:
        if not isinstance(schema, StructType | str):
            raise wrong_type("NOT_STR_OR_STRUCT", "schema", "a str or struct", schema)
        if has_sized_text(parse_type(schema)):
            text = "The char/varchar type can't be used in a reader's schema. Use STRING."
            raise error(AnalysisException, "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING", text)
        self._schema = type_spec(schema)
        return self

    def load(
        self, path: Any = None, format: str | None = None, schema: StructType | str | None = None, **options: object
    ) -> DataFrame:
        if schema is not None:
            self.schema(schema)
        self._format = format or self._format
        self._given(options)
        paths = [] if path is None else spread([path])
        for each in paths:
            if not isinstance(each, str):
                raise wrong_type("NOT_STR_OR_LIST_OF_RDD", "path", "a str or a list of str", each)
        paths = paths or [value for key, value in self._options.items() if key.lower() == "path"]
        others = {key: value for key, value in self._options.items() if key.lower() != "path"}
        return self._open(
            node("read", format=self._format or "delta", paths=paths, options=others, schema=self._schema)
        )

    def table(self, tableName: str) -> DataFrame:
        return self._open(node("table", name=checked_text(tableName, "tableName"), options=dict(self._options)))

    def _open(self, leaf: Node) -> DataFrame:
        return DataFrame._opened(request("openFrame", relation={**leaf, "isStreaming": self._is_streaming}))

    def csv(
        self, path: Any, schema: StructType | str | None = None, sep: str | None = None, **options: object
    ) -> DataFrame:
        check_keywords(self, "csv", options)
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(self, path: Any, schema: StructType | str | None = None, **options: object) -> DataFrame:
        check_keywords(self, "json", options)
        return self.load(path, "json", schema, **options)

    def parquet(self, *paths: str, path: str | None = None, **options: Any) -> DataFrame:
        check_keywords(self, "parquet", options)
        return self.load(spread(paths) or path, "parquet", **options)

    def text(
        self, paths: Any = None, wholetext: bool | None = None, *, path: str | None = None, **options: Any
    ) -> DataFrame:
        check_keywords(self, "text", options)
        return self.load(paths or path, "text", wholetext=wholetext, **options)

    orc, xml = lacking("the ORC format"), lacking("the XML format")


class Writer(Options):
    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._df = df
        self._partition_by: list[str] | None = None
        self._cluster_by: list[str] | None = None

    def partitionBy(self, *cols: str | list[str]) -> Self:
        self._partition_by = spread(cols)
        return self

    def clusterBy(self, *cols: str | list[str]) -> Self:
        self._cluster_by = spread(cols)
        return self

    def _settings(self, format: str | None, partitionBy: Any, options: dict[str, object]) -> Node:
        """The fields that batch and streaming writes have in common, after a last call's arguments."""
        self._format = format or self._format
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        self._given(options)
        return {
            "input": self._df._plan,
            "format": self._format,
            "options": self._options,
            "partitionBy": self._partition_by,
            "clusterBy": self._cluster_by,
        }
