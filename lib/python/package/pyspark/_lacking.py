from pyspark.errors import not_supported

_MODULES = {
    f"pyspark.{name}"
    for name in ("ml", "mllib", "pandas", "rdd", "resource", "streaming", "testing")
    + ("sql.avro", "sql.connect", "sql.datasource", "sql.pandas", "sql.protobuf")
}


class LackingModules:
    """The last import finder: it refuses by name the parts of PySpark that the lab lacks."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if fullname in _MODULES:
            raise not_supported(f"the module {fullname}")
