from pyspark import errors as utils
from pyspark.errors import lacking, lacking_names
from pyspark.sql import functions, types
from pyspark.sql.catalog import Catalog
from pyspark.sql.column import Column
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.group import GroupedData
from pyspark.sql.merge import MergeIntoWriter
from pyspark.sql.observation import Observation
from pyspark.sql.readwriter import DataFrameReader, DataFrameWriter, DataFrameWriterV2
from pyspark.sql.session import SparkSession
from pyspark.sql.stat import DataFrameNaFunctions, DataFrameStatFunctions
from pyspark.sql.types import Row, VariantVal
from pyspark.sql.udf import UDFRegistration
from pyspark.sql.window import Window, WindowSpec

SQLContext = lacking("SQLContext", "Use `spark`.")
__getattr__ = lacking_names(__name__, "Geography Geometry HiveContext PandasCogroupedOps UDTFRegistration is_remote")

__all__ = [
    "Catalog",
    "Column",
    "DataFrame",
    "DataFrameNaFunctions",
    "DataFrameReader",
    "DataFrameStatFunctions",
    "DataFrameWriter",
    "DataFrameWriterV2",
    "GroupedData",
    "MergeIntoWriter",
    "Observation",
    "Row",
    "SQLContext",
    "SparkSession",
    "UDFRegistration",
    "VariantVal",
    "Window",
    "WindowSpec",
    "functions",
    "types",
    "utils",
]
