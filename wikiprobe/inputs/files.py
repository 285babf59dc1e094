"""Bytes on disk to normalised text, within the limits."""

from __future__ import annotations

import os
import re
import stat
from typing import NamedTuple

from wikiprobe.errors import reason
from wikiprobe.text.names import nfc

MAX_FILE_BYTES = 32 * 1024 * 1024
ICLOUD_SUFFIX = ".icloud"  # `.tea.md.icloud` stands where iCloud has evicted `tea.md`
LONGEST_POINTER = 200  # bytes
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Where git may not make symbolic links, as is usual on Windows, it writes the link's target into a file instead.
_LINK_AS_TEXT = re.compile(rb"\.{0,2}/[^\n]{1,900}\.[a-z]{2,4}")
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class Unreadable(Exception):
    """The message is the reason, to follow a file's name."""


class Decoded(NamedTuple):
    text: str  # NFC, with LF line ends and no BOM
    guessed: bool  # It was neither sound UTF-8 nor UTF-16.


def read_bytes(location: str) -> bytes:
    if location.endswith(ICLOUD_SUFFIX):
        raise Unreadable("an iCloud placeholder; download it")
    try:
        descriptor = os.open(location, _OPEN_FLAGS)
    except OSError as error:
        is_broken = isinstance(error, FileNotFoundError) and os.path.islink(location)
        raise Unreadable("broken symbolic link" if is_broken else reason(error)) from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise Unreadable("over 32 MiB")
        data = os.read(descriptor, status.st_size + 1)
        while len(data) < status.st_size and (more := os.read(descriptor, status.st_size)):
            data += more
        if data.startswith(_LFS_POINTER) and len(data) <= LONGEST_POINTER:
            raise Unreadable("a Git LFS pointer; run `git lfs pull`")
        if _LINK_AS_TEXT.fullmatch(data):
            raise Unreadable("only the path of another file, as git leaves of a symbolic link")
        return data
    except OSError as error:
        raise Unreadable(reason(error)) from None
    finally:
        os.close(descriptor)


def read_opening(location: str, size: int) -> bytes:
    """Give nothing if the file cannot be read, which reading it in full will explain."""
    try:
        descriptor = os.open(location, _OPEN_FLAGS)
        try:
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def decode(data: bytes) -> Decoded:
    try:
        text, guessed = data.decode("utf-8"), False
    except UnicodeDecodeError:
        text, guessed = _in_another_encoding(data)
    if (guessed or "\0" in text) and _is_binary(text):
        raise Unreadable("binary, not text")
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    return Decoded(nfc(text.removeprefix("\ufeff")), guessed)


def _in_another_encoding(data: bytes) -> Decoded:
    try:
        from ftfy import fix_encoding, guess_bytes  # The scorers run without packages, so it is imported only here.

        text, encoding = guess_bytes(data)
    except ModuleNotFoundError:
        raise Unreadable("not in UTF-8: save it so, or install wikiprobe's packages with `make setup`") from None
    except UnicodeDecodeError:
        raise Unreadable("damaged UTF-16; save it again") from None
    return Decoded(fix_encoding(text), encoding != "utf-16")


def _is_binary(text: str) -> bool:
    """Real notes hold a stray NUL now and then, so it takes more than one."""
    sample = text[:8192]
    controls = len(_CONTROL_CHARACTER.findall(sample))
    return controls > 1 and controls * 50 > len(sample.encode())
