"""@FILE: flags from a file, as people write them."""

from __future__ import annotations

import os
import re
import shlex

from wikiprobe.errors import CannotMeasure, reason
from wikiprobe.inputs.files import Unreadable, decode

_FLAG_WITH_VALUE = re.compile(r"(--?[a-z-]+)(?:\s+|=)(.+)")


def expand_flag_files(arguments: list[str]) -> list[str]:
    """A typed --vault or --at overrides that of a file before it. Any other repeat would silently drop one."""
    parts = [
        (part, not argument.startswith("@"))
        for argument in arguments
        for part in (_read(argument) if argument.startswith("@") else [argument])
    ]
    for flag in ("--vault", "--at"):
        are_typed = [is_typed for part, is_typed in parts if part.partition("=")[0] == flag]
        if len(are_typed) > 1 and (any(are_typed[:-1]) or not are_typed[-1]):
            raise CannotMeasure(f"{flag} is given twice: run once for each, and --csv FILE collects the figures")
    return [part for part, _ in parts]


def flag_files(arguments: list[str]) -> list[str]:
    return [os.path.expanduser(argument[1:]) for argument in arguments if argument.startswith("@")]


def _read(argument: str) -> list[str]:
    try:
        with open(os.path.expanduser(argument[1:]), "rb") as file:
            lines = [line.strip() for line in decode(file.read()).text.splitlines()]
        return [part for line in lines if line and not line.startswith("#") for part in _split(line)]
    except OSError as error:
        raise CannotMeasure(f"{argument}: {reason(error)}") from None
    except (Unreadable, ValueError) as error:
        raise CannotMeasure(f"{argument}: {str(error).lower()}") from None


def _split(line: str) -> list[str]:
    """A line is one argument, a flag and its value, or a piece of a command line with quotes."""
    pair = _FLAG_WITH_VALUE.fullmatch(line)
    value = pair[2] if pair else line
    if not (value.startswith(("'", '"', "--")) or (pair and (" -" in value.replace(" - ", "") or pair[1] == "--arms"))):
        return [pair[1], value.partition(" #")[0].rstrip()] if pair else [line]
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.escape = True, ""  # a backslash is part of a Windows path
    return list(words)
