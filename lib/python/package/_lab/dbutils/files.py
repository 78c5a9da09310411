import shlex
from typing import Any, NamedTuple

from _lab import engine
from _lab.dbutils.utility import Utility
from _lab.display import display
from pyspark.errors import ExecutionError, error, lacking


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
        size = engine.call("fsPut", path=_text(file), contents=_text(contents), overwrite=bool(overwrite))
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
        return engine.call("fsRemove", path=_text(dir), recurse=bool(recurse))

    def cp(self, from_: str, to: str, recurse: bool = False) -> bool:
        """Copies a file, or with recurse a folder."""
        engine.call("fsCopy", **{"from": _text(from_)}, to=_text(to), recurse=bool(recurse))
        return True

    def mv(self, from_: str, to: str, recurse: bool = False) -> bool:
        """Moves a file, or with recurse a folder."""
        engine.call("fsMove", **{"from": _text(from_)}, to=_text(to), recurse=bool(recurse))
        return True

    mount = mounts = unmount = updateMount = refreshMounts = lacking("mounts", "Use a volume.")

    def _run_magic(self, command: str) -> Any:
        """`%fs rm -r path`: a flag stands for the call's last argument."""
        name, *words = shlex.split(command) or ["help"]
        if name.startswith("_") or not hasattr(self, name):
            raise error(ExecutionError, "UNKNOWN_FS_COMMAND", f"%fs has no command {name}. Try %fs help.")
        flags = [True for word in words if word in ("-r", "-f", "--recurse=true", "--overwrite=true")]
        arguments = [word for word in words if not word.startswith("-")]
        if name == "ls":
            return display(self.ls(*arguments or ["/"]))
        result = getattr(self, name)(*arguments, *flags[:1])
        return print(result) if name == "head" else result


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.80} has the wrong type - (<class 'str'>,) is expected.")
    return value
