"""Bytes on disk to normalised text, within the limits."""

from __future__ import annotations

import codecs
import json
import os
import stat
from typing import Any, NamedTuple

from wikiprobe.errors import reason
from wikiprobe.text.names import nfc

MAX_FILE_BYTES = 32 * 1024 * 1024
# Without O_NONBLOCK, opening a named pipe would wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


class Unreadable(Exception):
    """The message is the reason, to follow a file's name."""


class Decoded(NamedTuple):
    text: str  # NFC, with LF line ends and no BOM
    utf8: bytes  # the same text, to hash
    guessed: bool  # read as Windows-1252


def read_bytes(location: str) -> bytes:
    try:
        descriptor = os.open(location, _OPEN_FLAGS)
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError) and os.path.islink(location)
        raise Unreadable("dangling link" if dangling else reason(error)) from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise Unreadable("over 32 MiB")
        data = os.read(descriptor, status.st_size + 1)
        while len(data) < status.st_size and (more := os.read(descriptor, status.st_size)):
            data += more
        return data
    except OSError as error:
        raise Unreadable(reason(error)) from None
    finally:
        os.close(descriptor)


def decode(data: bytes) -> Decoded:
    guessed, unchanged = False, False
    try:
        text = data.decode("utf-8")
        unchanged = True
    except UnicodeDecodeError:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16", "replace")
        else:
            text, guessed = _decode_damaged(data.removeprefix(codecs.BOM_UTF8)), True
    if (guessed or (unchanged and b"\0" in data)) and _is_binary(data):
        raise Unreadable("binary, not text")
    normal = text.replace("\r\n" if "\n" in text else "\r", "\n") if b"\r" in data else text
    normal = nfc(normal.removeprefix("\ufeff"))
    return Decoded(normal, data if unchanged and normal == text else normal.encode("utf-8"), guessed)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(f"not JSON: {error.msg.lower().removesuffix(' at')} at line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise Unreadable("not JSON that can be read: nested too deeply, or a number too long") from None


def _decode_damaged(data: bytes) -> str:
    """Only the bytes that are not UTF-8 are read as Windows-1252, so one stray byte does not garble a Chinese page."""
    escaped = data.decode("utf-8", "surrogateescape")
    return escaped.translate({0xDC00 + byte: _WINDOWS_1252[byte] for byte in range(128, 256)})


def _is_binary(data: bytes) -> bool:
    """Real notes hold a stray NUL now and then, so it takes more than one."""
    sample = data[:8192]
    controls = len(sample) - len(sample.translate(None, _CONTROL_BYTES))
    return controls > 1 and controls * 50 > len(sample)
