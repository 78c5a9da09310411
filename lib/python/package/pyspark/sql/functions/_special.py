"""The functions that SQL does not have, or spells another way."""

from collections.abc import Callable
from typing import Any

from pyspark.errors import PySparkValueError, error, lacking, not_supported, wrong_type
from pyspark.sql._frame import PANDAS_ADVICE
from pyspark.sql._plan import Node, call, node, spread
from pyspark.sql.column import Column, ColumnOrName, column_node, scalar_node, strict_node, value_node
from pyspark.sql.functions._generated import functions
from pyspark.sql.types import DataType, StructType
from pyspark.sql.udf import UserDefinedFunction
from pyspark.sql.udtf import UserDefinedTableFunction

_imported = set(globals())


def _operand(value: Any) -> Node:
    return column_node(value) if isinstance(value, str) else value_node(value)


def _renamed(name: str, **fields: bool) -> Callable[..., Column]:
    return lambda *cols, **named: Column(call(name, *map(column_node, [*cols, *named.values()]), **fields))


def col(col: str) -> Column:
    if not isinstance(col, str):
        raise wrong_type("NOT_STR", "col", "a str", col)
    return Column(column_node(col))


def lit(col: Any) -> Column:
    if isinstance(col, list) and any(isinstance(each, Column) for each in col):
        raise error(PySparkValueError, "COLUMN_IN_LIST", "`lit` does not allow a Column in a list.")
    return Column(value_node(col))


def expr(str: str) -> Column:
    return Column(node("sqlExpression", text=str))


def when(condition: Column, value: Any) -> Column:
    return Column(node("case", branches=[{"when": strict_node(condition, "condition"), "then": scalar_node(value)}]))


def broadcast[Frame](df: Frame) -> Frame:
    return df


def call_function(funcName: str, *cols: ColumnOrName) -> Column:
    return Column(call(funcName.lower(), *map(column_node, cols)))


def _sorter(method: Callable[[Column], Column]) -> Callable[[ColumnOrName], Column]:
    return lambda col: method(Column(column_node(col)))


asc, asc_nulls_first, asc_nulls_last = map(_sorter, (Column.asc, Column.asc_nulls_first, Column.asc_nulls_last))
desc, desc_nulls_first, desc_nulls_last = map(_sorter, (Column.desc, Column.desc_nulls_first, Column.desc_nulls_last))

column = col
call_udf = call_function
count_distinct = countDistinct = _renamed("count", distinct=True)
sum_distinct = sumDistinct = _renamed("sum", distinct=True)
bitwise_not = bitwiseNOT = _renamed("~")
mean = _renamed("avg")
negate = _renamed("negative")
toDegrees, toRadians = _renamed("degrees"), _renamed("radians")


def create_map(*cols: Any) -> Column:
    return Column(call("map", *map(column_node, spread(cols, (list, set)))))


def approxCountDistinct(col: ColumnOrName, rsd: float | None = None) -> Column:
    return functions()["approx_count_distinct"](col, rsd)


def _extreme(name: str) -> Callable[..., Column]:
    def extreme(*cols: ColumnOrName) -> Column:
        if len(cols) < 2:
            raise error(PySparkValueError, "WRONG_NUM_COLUMNS", f"Function `{name}` should take at least 2 columns.")
        return functions()[name](*cols)

    return extreme


greatest, least = _extreme("greatest"), _extreme("least")


def sha2(col: ColumnOrName, numBits: int) -> Column:
    sizes = [0, 224, 256, 384, 512]
    if numBits not in sizes:
        raise error(PySparkValueError, "VALUE_NOT_ALLOWED", f"Value for `numBits` has to be amongst {sizes}.")
    return functions()["sha2"](col, numBits)


def pow(col1: Any, col2: Any) -> Column:
    return Column(call("power", _operand(col1), _operand(col2)))


def _shifter(name: str) -> Callable[[ColumnOrName, int], Column]:
    return lambda col, numBits: Column(call(name, column_node(col), value_node(numBits)))


shiftLeft, shiftRight, shiftRightUnsigned = map(_shifter, ("shiftleft", "shiftright", "shiftrightunsigned"))


def log(arg1: Any, arg2: Any = None) -> Column:
    return Column(call("ln", column_node(arg1)) if arg2 is None else call("log", _operand(arg1), _operand(arg2)))


def _trimmer(name: str) -> Callable[..., Column]:
    """SQL takes the characters to trim first."""
    return lambda col, trim=None: Column(call(name, *(column_node(each) for each in (trim, col) if each is not None)))


trim, ltrim, rtrim = map(_trimmer, ("trim", "ltrim", "rtrim"))


def _distinct_joiner(name: str) -> Callable[..., Column]:
    return lambda col, delimiter=None: Column(call(name, column_node(col), value_node(delimiter), distinct=True))


listagg_distinct, string_agg_distinct = map(_distinct_joiner, ("listagg", "string_agg"))


def nth_value(col: ColumnOrName, offset: int, ignoreNulls: bool | None = False) -> Column:
    return Column(call("nth_value", column_node(col), value_node(offset), ignoreNulls=ignoreNulls or None))


def _neighbour(name: str) -> Callable[..., Column]:
    return lambda col, offset=1, default=None: Column(
        call(name, column_node(col), value_node(offset), value_node(default))
    )


lag, lead = _neighbour("lag"), _neighbour("lead")


def window(
    timeColumn: ColumnOrName, windowDuration: str, slideDuration: str | None = None, startTime: str | None = None
) -> Column:
    spans = (
        [windowDuration, slideDuration or windowDuration, startTime] if startTime else [windowDuration, slideDuration]
    )
    return Column(call("window", column_node(timeColumn), *(value_node(span) for span in spans if span is not None)))


def convert_timezone(sourceTz: Column | None, targetTz: Column, sourceTs: ColumnOrName) -> Column:
    zones = [targetTz] if sourceTz is None else [sourceTz, targetTz]
    return Column(call("convert_timezone", *map(column_node, [*zones, sourceTs])))


def timestamp_add(unit: str, quantity: ColumnOrName, ts: ColumnOrName) -> Column:
    return Column(call("timestampadd", value_node(unit), _operand(quantity), column_node(ts)))


def timestamp_diff(unit: str, start: ColumnOrName, end: ColumnOrName) -> Column:
    return Column(call("timestampdiff", value_node(unit), column_node(start), column_node(end)))


def _interval_maker(name: str, *units: str) -> Callable[..., Column]:
    """Any of the amounts may be left out."""

    def make(*args: Any, **kwargs: Any) -> Column:
        for unknown in kwargs.keys() - set(units):
            raise TypeError(f"{name}() got an unexpected keyword argument '{unknown}'")
        amounts = dict(zip(units, args, strict=False)) | kwargs
        return Column(call(name, *(_operand(0 if amounts.get(unit) is None else amounts[unit]) for unit in units)))

    return make


make_ym_interval = _interval_maker("make_ym_interval", "years", "months")
make_dt_interval = _interval_maker("make_dt_interval", "days", "hours", "mins", "secs")
make_interval, try_make_interval = (
    _interval_maker(name, "years", "months", "weeks", "days", "hours", "mins", "secs")
    for name in ("make_interval", "try_make_interval")
)


def udf(f: Any = None, returnType: DataType | str | None = None, *, useArrow: bool | None = None) -> Any:
    if f is None or isinstance(f, DataType | str):
        return lambda func: UserDefinedFunction(func, returnType if f is None else f)
    return UserDefinedFunction(f, returnType)


def udtf(cls: type | None = None, *, returnType: StructType | str | None = None, useArrow: bool | None = None) -> Any:
    if useArrow:
        raise not_supported("udtf with useArrow", PANDAS_ADVICE)
    if cls is None:
        return lambda decorated: UserDefinedTableFunction(decorated, returnType)
    return UserDefinedTableFunction(cls, returnType)


pandas_udf = lacking("pandas_udf", PANDAS_ADVICE)
arrow_udf = lacking("arrow_udf", PANDAS_ADVICE)
arrow_udtf = lacking("arrow_udtf", PANDAS_ADVICE)
unwrap_udt = lacking("user-defined types")
years = months = days = hours = bucket = lacking("partition transforms")

__all__ = [
    "Column",
    "UserDefinedFunction",
    *(name for name in globals().keys() - _imported if not name.startswith("_")),
]  # pyright: ignore[reportUnsupportedDunderAll]
