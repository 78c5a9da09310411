"""Prints every version of a zipped Delta table as JSON, with values in the engine's wire form."""

import base64
import json
import sys
import zipfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow  # pyright: ignore[reportMissingImports]
from deltalake import DeltaTable, QueryBuilder  # pyright: ignore[reportMissingImports]


def wire(value: object) -> object:
    match value:
        case datetime():
            return (value.replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)
        case date():
            return (value - date(1970, 1, 1)).days
        case Decimal():
            return str(value)
        case int() if abs(value) >= 2**53:
            return str(value)
        case bytes():
            return base64.b64encode(value).decode()
        case dict():
            return [wire(each) for each in value.values()]
        case list() | tuple():
            return [wire(each) for each in value]
        case _:
            return value


def contents(folder: Path, version: int) -> dict[str, object]:
    query = QueryBuilder().register("t", DeltaTable(folder, version=version))
    table = pyarrow.table(query.execute("SELECT * FROM t ORDER BY id").read_all())
    return {"columns": table.column_names, "rows": wire(table.to_pylist())}


def main(archive: Path) -> None:
    folder = archive.with_suffix("")
    zipfile.ZipFile(archive).extractall(folder)
    versions = [
        {
            "version": commit["version"],
            "operation": commit["operation"],
            "metrics": commit["operationMetrics"],
            **contents(folder, commit["version"]),
        }
        for commit in DeltaTable(folder).history()
    ]
    print(json.dumps(versions))


main(Path(sys.argv[1]))
