"""The words of a `%fs` cell as the arguments of a `dbutils.fs` call."""

import shlex

from pyspark.errors import ExecutionError, error

type Argument = str | bool | int

# Each command's number of text arguments, then the type and the spellings of the optional one after them.
_COMMANDS: dict[str, tuple[int, type, tuple[str, ...]]] = {
    "rm": (1, bool, ("-r", "--recurse")),
    "cp": (2, bool, ("-r", "--recurse")),
    "mv": (2, bool, ("-r", "--recurse")),
    "put": (2, bool, ("-f", "--overwrite")),
    "head": (1, int, ("--maxBytes",)),
    "mkdirs": (1, str, ()),
}


def parse(command: str) -> tuple[str, list[Argument]]:
    try:
        name, *words = shlex.split(command) or ["help"]
    except ValueError as problem:
        raise refusal(f"%fs cannot read this line: {problem}.") from None
    if name not in _COMMANDS:
        return name, [*words]

    count, kind, spellings = _COMMANDS[name]
    options = [word for word in words if word.split("=")[0] in spellings]
    texts = [word for word in words if word not in options]
    extras = texts[count:] + [option.partition("=")[2] or "true" for option in options]
    if len(texts) < count or len(extras) > min(len(spellings), 1) or texts[0].startswith("-"):
        raise _usage(name)
    return name, [*texts[:count], *(_typed(name, kind, text) for text in extras)]


def refusal(text: str) -> ExecutionError:
    return error(ExecutionError, "UNKNOWN_FS_COMMAND", f"{text} Try %fs help.")


def _typed(name: str, kind: type, text: str) -> Argument:
    if kind is bool and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if kind is int and text.isdecimal():
        return int(text)
    raise _usage(name)


def _usage(name: str) -> ExecutionError:
    count, _, spellings = _COMMANDS[name]
    option = f", and optionally {spellings[0]}" if spellings else ""
    return refusal(f"%fs {name} takes {'one argument' if count == 1 else 'two arguments'}{option}.")
