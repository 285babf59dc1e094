"""Writing a sheet with its key, without losing one that ratings depend on; and naming the next step."""

from __future__ import annotations

import os
import re
import shlex
import sys
from argparse import ArgumentParser
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.inputs.files import Unreadable, decode, read_bytes
from wikiprobe.rating.keys import key_path
from wikiprobe.rating.sheets import SheetAndKey
from wikiprobe.registry import COMMANDS

_NEEDS_NO_QUOTES = re.compile(r"[\w.:/\\-]+")


class SheetFiles(NamedTuple):
    flag: str
    sheet: str  # a location
    key: str


def add_force_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a sheet and key that hold something else")


def claim_sheet(invocation: Invocation, flag: str, path: str | None, default: str) -> SheetFiles:
    """Call it once the inputs are open and before any slow work. `path` is None unless the user gave the flag."""
    chosen = default if path is None else path
    sheet = invocation.claim_output(flag, chosen, is_default=path is None)
    if sheet == os.devnull:
        return SheetFiles(flag, sheet, sheet)
    if chosen in ("", "-") or (os.path.exists(sheet) and not os.path.isfile(sheet)):
        raise CannotMeasure(f"{flag} {chosen}: name a file, so that the key can be written beside it")
    key = invocation.claim_output(f"the key beside {flag}", key_path(chosen))
    return SheetFiles(flag, sheet, key)


def write_sheet(invocation: Invocation, files: SheetFiles, contents: SheetAndKey) -> None:
    """Write both files or neither."""
    wanted = {files.key: contents.key, files.sheet: contents.sheet}
    if not invocation.args.force:
        for location, text in reversed(wanted.items()):
            if _holds_something_else(location, text):
                raise CannotMeasure(
                    f"{os.path.basename(location)} exists with other content, and ratings may depend on it: "
                    f"choose another file with {files.flag}, or replace it with --force"
                )
    invocation.write(wanted)


def as_typed(path: str) -> str:
    """Give a path for a command that the user can paste. An absolute one may hold their name."""
    return os.path.basename(path) if os.path.isabs(path) else path


def command_line(name: str, *arguments: str) -> str:
    """The command is started as this one was, since a checkout has no `wikiprobe` on the path."""
    folder, script = os.path.split(as_typed(sys.argv[0]))
    if any(script == command.script for command in COMMANDS.values()):
        python = "python" if sys.platform == "win32" else "python3"
        return _joined([python, os.path.join(folder, COMMANDS[name].script), *arguments])
    return _joined(["wikiprobe", name, *arguments])


def _joined(arguments: list[str]) -> str:
    """Double quotes are the ones that both cmd and PowerShell take."""
    if sys.platform != "win32":
        return shlex.join(arguments)
    return " ".join(part if _NEEDS_NO_QUOTES.fullmatch(part) else f'"{part}"' for part in arguments)


def _holds_something_else(location: str, text: str) -> bool:
    if not os.path.isfile(location):
        return False
    try:
        return decode(read_bytes(location)).text not in ("", decode(text.encode("utf-8", "backslashreplace")).text)
    except Unreadable:
        return True
