from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkTypeError,
    PySparkValueError,
    error,
    wrong_type,
)
from pyspark.sql._bridge import request
from pyspark.sql._local import literal
from pyspark.sql._plan import OUTER_MARK, Node, call, checked_text, node, spread, text_of
from pyspark.sql.types import DataType
from pyspark.sql.types.nested import type_spec

if TYPE_CHECKING:
    from pyspark.sql.window import WindowSpec

type ColumnOrName = Column | str


def value_node(value: Any) -> Node:
    """An argument in which a str is a value."""
    if isinstance(value, Column):
        return value._node
    return call("array", *map(value_node, value)) if isinstance(value, list) else literal(value)


def scalar_node(value: Any) -> Node:
    """An operand or a branch's value. Only `lit` makes an array of a list."""
    return value._node if isinstance(value, Column) else literal(value)


def column_node(column: Any) -> Node:
    """An argument in which a str names a column."""
    if isinstance(column, Column):
        return column._node
    if not isinstance(column, str):
        raise wrong_type("NOT_COLUMN_OR_STR", "col", "a Column or str", column)
    return node("star") if column == "*" else node("columnText", text=column)


def condition_node(condition: Any, argument: str = "condition") -> Node:
    """An argument in which a str is SQL."""
    if isinstance(condition, str):
        return node("sqlExpression", text=condition)
    if not isinstance(condition, Column):
        raise wrong_type("NOT_COLUMN_OR_STR", argument, "a Column or str", condition)
    return condition._node


def strict_node(column: Any, argument: str = "col") -> Node:
    if not isinstance(column, Column):
        raise wrong_type("NOT_COLUMN", argument, "a Column", column)
    return column._node


def _binary(name: str, *, is_reversed: bool = False) -> Callable[["Column", Any], "Column"]:
    def apply(self: "Column", other: Any) -> "Column":
        operands = (self._node, scalar_node(other))
        return Column(call(name, *(reversed(operands) if is_reversed else operands)))

    return apply


def _matcher(name: str) -> Callable[["Column", str], "Column"]:
    def apply(self: "Column", other: Any) -> "Column":
        is_allowed = isinstance(other, str) or not request("hasJvm")
        return _binary(name)(self, other if is_allowed else text_of(other, "other"))

    return apply


def _unary(name: str) -> Callable[["Column"], "Column"]:
    return lambda self: Column(call(name, self._node))


def _sorted(descending: bool, nulls: str | None = None) -> Callable[["Column"], "Column"]:
    return lambda self: Column(node("sortOrder", child=self._node, descending=descending, nulls=nulls))


class Column:
    def __init__(self, expression: Node) -> None:
        self._node = expression

    __add__ = __radd__ = _binary("+")
    __sub__, __rsub__ = _binary("-"), _binary("-", is_reversed=True)
    __mul__ = __rmul__ = _binary("*")
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", is_reversed=True)
    __mod__, __rmod__ = _binary("%"), _binary("%", is_reversed=True)
    __pow__, __rpow__ = _binary("power"), _binary("power", is_reversed=True)
    __and__ = __rand__ = _binary("and")
    __or__ = __ror__ = _binary("or")
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")
    __neg__, __invert__ = _unary("negative"), _unary("not")
    __eq__: Any = _binary("=")
    __ne__: Any = _binary("!=")

    eqNullSafe = _binary("<=>")
    bitwiseAND, bitwiseOR, bitwiseXOR = _binary("&"), _binary("|"), _binary("^")
    contains, startswith, endswith = _binary("contains"), _binary("startswith"), _binary("endswith")
    like, ilike, rlike = _matcher("like"), _matcher("ilike"), _matcher("rlike")
    isNull, isNotNull, isNaN = _unary("isnull"), _unary("isNotNull"), _unary("isnan")
    asc, asc_nulls_first, asc_nulls_last = _sorted(False), _sorted(False, "first"), _sorted(False, "last")
    desc, desc_nulls_first, desc_nulls_last = _sorted(True), _sorted(True, "first"), _sorted(True, "last")

    def alias(self, *alias: str, metadata: Node | None = None) -> "Column":
        if metadata is not None and len(alias) != 1:
            raise error(
                PySparkValueError,
                "ONLY_ALLOWED_FOR_SINGLE_COLUMN",
                "Argument `metadata` can only be provided for a single column.",
            )
        for name in alias or [None]:
            text_of(name, "alias")
        child = self._node["child"] if self._node["kind"] == "alias" else self._node
        return Column(node("alias", child=child, names=list(alias), metadata=metadata))

    name = alias

    def cast(self, dataType: DataType | str) -> "Column":
        return self._cast(dataType, is_try=False)

    astype = cast

    def try_cast(self, dataType: DataType | str) -> "Column":
        return self._cast(dataType, is_try=True)

    def _cast(self, dataType: DataType | str, *, is_try: bool) -> "Column":
        if not isinstance(dataType, DataType | str):
            raise wrong_type("NOT_DATATYPE_OR_STR", "dataType", "a DataType or str", dataType)
        return Column(node("cast", child=self._node, type=type_spec(dataType), isTry=is_try))

    def between(self, lowerBound: Any, upperBound: Any) -> "Column":
        return (self >= lowerBound) & (self <= upperBound)

    def isin(self, *cols: Any) -> "Column":
        from pyspark.sql.dataframe import DataFrame

        if len(cols) == 1 and isinstance(cols[0], DataFrame):
            is_struct = self._node["kind"] == "call" and self._node["name"] == "struct"
            return Column(
                node("inSubquery", values=self._node["args"] if is_struct else [self._node], query=cols[0]._plan)
            )
        # As in PySpark, a tuple is one value, and no literal can hold it.
        values = cols if cols and isinstance(cols[0], tuple) else spread(cols)
        return Column(call("in", self._node, *map(scalar_node, values)))

    def substr(self, startPos: "int | Column", length: "int | Column") -> "Column":
        if type(startPos) is not type(length):
            kinds = f"{type(startPos).__name__} and {type(length).__name__}"
            raise error(
                PySparkTypeError,
                "NOT_SAME_TYPE",
                f"Argument `startPos` and `length` should be the same type, got {kinds}.",
            )
        if not isinstance(startPos, int | Column):
            raise wrong_type("NOT_COLUMN_OR_INT", "startPos", "a Column or int", startPos)
        return Column(call("substr", self._node, value_node(startPos), value_node(length)))

    def getItem(self, key: Any) -> "Column":
        return Column(node("extract", child=self._node, key=value_node(key)))

    def getField(self, name: Any) -> "Column":
        return self.getItem(name)

    def withField(self, fieldName: str, col: "Column") -> "Column":
        path = checked_text(fieldName, "fieldName")
        return Column(node("updateField", child=self._node, path=path, value=strict_node(col)))

    def dropFields(self, *fieldNames: str) -> "Column":
        result = self._node
        for path in fieldNames:
            result = node("updateField", child=result, path=path)
        return Column(result)

    def when(self, condition: "Column", value: Any) -> "Column":
        branch = {"when": strict_node(condition, "condition"), "then": scalar_node(value)}
        return Column({**self._open_case("when()"), "branches": [*self._node["branches"], branch]})

    def otherwise(self, value: Any) -> "Column":
        return Column({**self._open_case("otherwise()"), "otherwise": scalar_node(value)})

    def _open_case(self, method: str) -> Node:
        if self._node["kind"] != "case":
            raise IllegalArgumentException(f"{method} can only be applied on a Column previously generated by when()")
        if "otherwise" in self._node:
            raise IllegalArgumentException(f"{method} cannot be applied once otherwise() is applied")
        return self._node

    def over(self, window: "WindowSpec") -> "Column":
        from pyspark.sql.window import WindowSpec

        if not isinstance(window, WindowSpec):
            raise wrong_type("NOT_WINDOWSPEC", "window", "a WindowSpec", window)
        return Column(node("window", child=self._node, spec=window._spec))

    def outer(self) -> "Column":
        return Column({**self._node, OUTER_MARK: True})

    def transform(self, f: Callable[["Column"], "Column"]) -> "Column":
        return f(self)

    def __getitem__(self, key: Any) -> "Column":
        if not isinstance(key, slice):
            return self.getItem(key)
        if key.step is not None:
            raise error(PySparkValueError, "SLICE_WITH_STEP", "Slice with step is not supported.")
        return self.substr(key.start, key.stop)

    def __getattr__(self, item: str) -> "Column":
        if item.startswith("__") or item == "_node":
            raise error(
                PySparkAttributeError,
                "CANNOT_ACCESS_TO_DUNDER",
                "Dunder(double underscore) attribute is for internal use only.",
            )
        return self.getItem(item)

    def __iter__(self) -> NoReturn:
        raise error(PySparkTypeError, "NOT_ITERABLE", "Column is not iterable.")

    def __contains__(self, item: object) -> NoReturn:
        text = "Python's `in` does not work on a column. Use `contains` for text, or `array_contains` for an array."
        raise error(PySparkValueError, "CANNOT_APPLY_IN_FOR_COLUMN", text)

    def __bool__(self) -> NoReturn:
        text = "Cannot convert column into bool: write '&' for 'and', '|' for 'or' and '~' for 'not'."
        raise error(PySparkValueError, "CANNOT_CONVERT_COLUMN_INTO_BOOL", text)

    def __repr__(self) -> str:
        return f"Column<'{request('expressionText', expression=self._node)}'>"
