"""MERGE as chained calls, for `DataFrame.mergeInto` and `DeltaTable.merge`."""

import copy
from typing import Self

from pyspark.sql._plan import Node, node, present, text_of
from pyspark.sql._transforms import plan_of
from pyspark.sql.column import Column, ColumnOrName, condition_node
from pyspark.sql.dataframe import DataFrame

type Assignments = dict[str, ColumnOrName]

_CLAUSES = ("matched", "notMatched", "notMatchedBySource")


def assignment_nodes(assignments: Assignments) -> list[Node]:
    return [
        {"column": text_of(name, "set"), "value": condition_node(value, "value")} for name, value in assignments.items()
    ]


class MergeBuilder:
    def __init__(self, table: str | list[str], alias: str | None, source: DataFrame, condition: ColumnOrName) -> None:
        on = condition_node(condition)
        self._statement = node(
            "merge", table=table, alias=alias, source=plan_of(source, "source"), on=on, withSchemaEvolution=False
        )
        self._statement |= {clause: [] for clause in _CLAUSES}

    def _with(self, **fields: object) -> Self:
        """A changed copy, so that a half-built merge can be finished in several ways."""
        changed = copy.copy(self)
        changed._statement = self._statement | fields
        return changed

    def _add(
        self, clause: str, action: str, condition: ColumnOrName | None, assignments: Assignments | None = None
    ) -> Self:
        added = present(
            action=action,
            condition=None if condition is None else condition_node(condition),
            assignments=None if assignments is None else assignment_nodes(assignments),
        )
        return self._with(**{clause: [*self._statement[clause], added]})

    def withSchemaEvolution(self) -> Self:
        return self._with(withSchemaEvolution=True)


class MergeIntoWriter(MergeBuilder):
    def __init__(self, source: DataFrame, table: str, condition: Column) -> None:
        super().__init__(table, None, source, condition)

    def whenMatched(self, condition: Column | None = None) -> "_When":
        return _When(self, "matched", condition)

    def whenNotMatched(self, condition: Column | None = None) -> "_WhenNotMatched":
        return _WhenNotMatched(self, "notMatched", condition)

    def whenNotMatchedBySource(self, condition: Column | None = None) -> "_When":
        return _When(self, "notMatchedBySource", condition)

    def merge(self) -> None:
        DataFrame._execute(self._statement)


class _Clause:
    def __init__(self, writer: MergeIntoWriter, clause: str, condition: Column | None) -> None:
        self._writer, self._clause, self._condition = writer, clause, condition

    def _then(self, action: str, assignments: Assignments | None = None) -> MergeIntoWriter:
        return self._writer._add(self._clause, action, self._condition, assignments)


class _When(_Clause):
    def updateAll(self) -> MergeIntoWriter:
        return self._then("update")

    def update(self, assignments: Assignments) -> MergeIntoWriter:
        return self._then("update", assignments)

    def delete(self) -> MergeIntoWriter:
        return self._then("delete")


class _WhenNotMatched(_Clause):
    def insertAll(self) -> MergeIntoWriter:
        return self._then("insert")

    def insert(self, assignments: Assignments) -> MergeIntoWriter:
        return self._then("insert", assignments)
