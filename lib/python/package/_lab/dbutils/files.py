import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from _lab import engine
from _lab.dbutils import fs_magic
from _lab.dbutils.utility import Utility
from _lab.display import display
from pyspark.errors import lacking


class FileInfo(NamedTuple):
    path: str
    name: str
    size: int
    modificationTime: int

    def isDir(self) -> bool:
        return self.name.endswith("/")

    def isFile(self) -> bool:
        return not self.isDir()


class FileSystem(Utility):
    """Files in volumes and on DBFS."""

    def ls(self, dir: str) -> list[FileInfo]:
        """Lists one folder."""
        return [FileInfo(*(entry[key] for key in FileInfo._fields)) for entry in engine.call("fsList", path=_text(dir))]

    def put(self, file: str, contents: str, overwrite: bool = False) -> bool:
        """Writes text as UTF-8."""
        size = engine.call("fsPut", path=_text(file), contents=_text(contents), overwrite=_flag(overwrite))
        print(f"Wrote {size} bytes.")
        return True

    def head(self, file: str, max_bytes: int = 65536) -> str:
        """Reads the start of a file as text."""
        start = engine.call("fsHead", path=_text(file), maxBytes=int(max_bytes))
        if start["isTruncated"]:
            print(f"[Truncated to first {max_bytes} bytes]")
        return start["text"]

    def mkdirs(self, dir: str) -> bool:
        """Makes a folder and its parents."""
        engine.call("fsMkdirs", path=_text(dir))
        return True

    def rm(self, dir: str, recurse: bool = False) -> bool:
        """Removes a file, or with recurse a folder. False when there was nothing there."""
        return engine.call("fsRemove", path=_text(dir), recurse=_flag(recurse))

    def cp(self, from_: str, to: str, recurse: bool = False) -> bool:
        """Copies a file, or with recurse a folder."""
        _transfer("fsCopy", from_, to, recurse)
        return True

    def mv(self, from_: str, to: str, recurse: bool = False) -> bool:
        """Moves a file, or with recurse a folder."""
        _transfer("fsMove", from_, to, recurse)
        return True

    mount = mounts = unmount = updateMount = refreshMounts = lacking("mounts", "Use a volume.")

    def _run_magic(self, command: str) -> Any:
        name, arguments = fs_magic.parse(command)
        if name.startswith("_") or not hasattr(self, name):
            raise fs_magic.refusal(f"%fs has no command {name}.")
        if name == "ls":
            return display(self.ls(*map(str, arguments or ["/"])))
        result = getattr(self, name)(*arguments)
        return print(result) if name == "head" else result


def _transfer(method: str, from_: str, to: str, recurse: bool) -> None:
    to, recurse = _text(to), _flag(recurse)
    local = _local_path(_text(from_))
    if local is None:
        engine.call(method, **{"from": from_}, to=to, recurse=recurse)
        return
    engine.call("fsCheckLocalAccess")
    # The engine cannot see Python's own disk, so the files pass through a folder that both can.
    with tempfile.TemporaryDirectory(dir="/Workspace", prefix=".") as folder:
        staged = Path(folder, local.name)
        (shutil.copytree if local.is_dir() else shutil.copyfile)(local, staged)
        engine.call("fsMove", **{"from": str(staged)}, to=to, recurse=recurse)
    if method == "fsMove":
        (shutil.rmtree if local.is_dir() else os.remove)(local)


def _local_path(path: str) -> Path | None:
    """What `file:/tmp/…` names on Python's own disk."""
    match = re.fullmatch(r"file:/+(tmp/.+)", path)
    return Path("/", match[1]) if match else None


def _text(value: object) -> str:
    return _checked(value, str)


def _flag(value: object) -> bool:
    """Nothing is converted, or the text "false" would count as true."""
    return _checked(value, bool)


def _checked[T](value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.80} has the wrong type - ({kind},) is expected.")
    return value
