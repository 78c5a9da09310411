"""What classic compute raises for a failure that has no exception class in PySpark."""


class Py4JError(Exception): ...


class Py4JJavaError(Py4JError):
    def __init__(self, message: str, condition: str | None = None) -> None:
        super().__init__(message)
        self._condition = condition

    @property
    def java_exception(self) -> object:
        # Imported here because pyspark imports this module.
        from pyspark.errors import not_supported

        raise not_supported("java_exception", "Use str(error).")
