"""Link repairs as a unified diff of the files as they are on disk. Nothing outside the links changes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from difflib import unified_diff
from itertools import accumulate
from typing import NamedTuple

from wikiprobe.framework.actions import Location
from wikiprobe.inputs.files import decode
from wikiprobe.text.names import nfc
from wikiprobe.vault.model import Vault

_PIECE = re.compile(r"\A\ufeff|\r\n|[\x00-/:-@\[-`{-\x7f]|[^\x00-/:-@\[-`{-\x7f]+")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_QUOTED_IN_A_NAME = re.compile(r'["\\\x00-\x1f]')


class Patch(NamedTuple):
    text: str
    links: int
    files: int
    left_out: dict[str, str]  # file -> why


class _Unpatchable(Exception):
    """The message is the reason."""


def make_patch(vault: Vault, places: Iterable[Location]) -> Patch:
    """Git's own headers are left out, or `git apply` would pass over a vault that lies below a repository's root."""
    by_file: dict[str, dict[tuple[int, int], str]] = {}
    for place in places:
        if place.span and place.replacement:
            by_file.setdefault(place.file, {})[place.span] = place.replacement
    diffs, left_out = {}, {}
    for path in sorted(by_file):
        try:
            before = _as_on_disk(vault, path)
            diffs[path] = _diff(_name_on_disk(vault, path), before, _replaced(before, by_file[path]))
        except _Unpatchable as error:
            left_out[path] = str(error)
    return Patch("".join(diffs.values()), sum(len(by_file[path]) for path in diffs), len(diffs), left_out)


def _as_on_disk(vault: Vault, path: str) -> str:
    data, document = vault.raw(path), vault.document_at(path)
    if not document or decode(data).text != document.text:
        raise _Unpatchable("it changed while it was measured")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        raise _Unpatchable("not in UTF-8") from None


def _name_on_disk(vault: Vault, path: str) -> str:
    """Neither git nor patch writes through a symbolic link."""
    name = os.path.relpath(os.path.realpath(vault.files[path]), os.path.realpath(vault.root))
    if name.startswith(".." + os.sep):
        raise _Unpatchable("a symbolic link to outside the vault")
    try:
        return os.fsencode(name).decode("utf-8").replace(os.sep, "/")
    except UnicodeDecodeError:
        raise _Unpatchable("its name is not in UTF-8") from None


def _replaced(raw: str, replacements: dict[tuple[int, int], str]) -> str:
    """The spans count in the text as it was read: composed, without a BOM, and with one character a line end."""
    pieces = _PIECE.findall(raw)
    sizes = [
        0 if piece == "\ufeff" and not number else 1 if piece == "\r\n" else len(nfc(piece))
        for number, piece in enumerate(pieces)
    ]
    on_disk = dict(zip(accumulate(sizes, initial=0), accumulate(map(len, pieces), initial=0)))
    parts, position = [], 0
    for (start, end), replacement in sorted(replacements.items()):
        if start not in on_disk or end not in on_disk or on_disk[start] < position:
            raise _Unpatchable("a link in it is written too oddly")
        parts += [raw[position : on_disk[start]], replacement]
        position = on_disk[end]
    return "".join([*parts, raw[position:]])


def _diff(name: str, before: str, after: str) -> str:
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), _header(f"a/{name}"), _header(f"b/{name}"))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _header(name: str) -> str:
    """Write a name as git does, which puts a tab after a name with a space in it."""
    escaped = _QUOTED_IN_A_NAME.sub(lambda match: f"\\{ord(match[0]):03o}", name)
    return (name if escaped == name else f'"{escaped}"') + "\t" * (" " in name)
