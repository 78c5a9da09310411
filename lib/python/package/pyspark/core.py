"""The few names outside `pyspark.sql` that notebooks import."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple, NoReturn, Self

from pyspark.errors import not_supported

RDD_ADVICE = "Use DataFrames: spark.createDataFrame makes one from a list."


class _Level(NamedTuple):
    useDisk: bool
    useMemory: bool
    useOffHeap: bool
    deserialized: bool
    replication: int = 1


class StorageLevel(_Level):
    NONE: ClassVar["StorageLevel"]
    DISK_ONLY: ClassVar["StorageLevel"]
    DISK_ONLY_2: ClassVar["StorageLevel"]
    DISK_ONLY_3: ClassVar["StorageLevel"]
    MEMORY_ONLY: ClassVar["StorageLevel"]
    MEMORY_ONLY_2: ClassVar["StorageLevel"]
    MEMORY_AND_DISK: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_2: ClassVar["StorageLevel"]
    OFF_HEAP: ClassVar["StorageLevel"]
    MEMORY_AND_DISK_DESER: ClassVar["StorageLevel"]

    def __repr__(self) -> str:
        return f"StorageLevel{tuple(self)}"

    def __str__(self) -> str:
        places = [name for name, is_used in zip(("Disk", "Memory", "OffHeap"), self, strict=False) if is_used]
        form = "Deserialized" if self.deserialized else "Serialized"
        return " ".join([*places, form, f"{self.replication}x Replicated"])


StorageLevel.NONE = StorageLevel(False, False, False, False)
StorageLevel.DISK_ONLY = StorageLevel(True, False, False, False)
StorageLevel.DISK_ONLY_2 = StorageLevel(True, False, False, False, 2)
StorageLevel.DISK_ONLY_3 = StorageLevel(True, False, False, False, 3)
StorageLevel.MEMORY_ONLY = StorageLevel(False, True, False, False)
StorageLevel.MEMORY_ONLY_2 = StorageLevel(False, True, False, False, 2)
StorageLevel.MEMORY_AND_DISK = StorageLevel(True, True, False, False)
StorageLevel.MEMORY_AND_DISK_2 = StorageLevel(True, True, False, False, 2)
StorageLevel.OFF_HEAP = StorageLevel(True, True, True, False)
StorageLevel.MEMORY_AND_DISK_DESER = StorageLevel(True, True, False, True)


class SparkConf:
    def __init__(self, loadDefaults: bool = True) -> None:
        self._settings: dict[str, str] = {}

    def set(self, key: str, value: object) -> Self:
        self._settings[key] = str(value)
        return self

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> Self:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setIfMissing(self, key: str, value: object) -> Self:
        return self.set(key, self.get(key, str(value)))

    def contains(self, key: str) -> bool:
        return key in self._settings

    def setAppName(self, value: str) -> Self:
        return self.set("spark.app.name", value)

    def setMaster(self, value: str) -> Self:
        return self.set("spark.master", value)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._settings.get(key, defaultValue)

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._settings.items())


class SparkContext:
    _checkpoint_dir: ClassVar[str | None] = None

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> Self:
        return cls()

    def setCheckpointDir(self, dirName: str) -> None:
        SparkContext._checkpoint_dir = dirName

    def getCheckpointDir(self) -> str | None:
        return self._checkpoint_dir

    def setLogLevel(self, logLevel: str) -> None:
        """The lab keeps no log, at any level."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise not_supported(f"SparkContext.{name}", RDD_ADVICE)
