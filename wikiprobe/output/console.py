"""The one way to stdout and stderr."""

from __future__ import annotations

import errno
import os
import re
import sys
from contextlib import suppress
from typing import TextIO

from wikiprobe.errors import CannotMeasure, reason

# Escape sequences and direction overrides in a page's name could rewrite what the terminal shows.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def neutralise(text: str) -> str:
    """Write control characters as escapes, which JSON strings accept too."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def without_own_home(text: str) -> str:
    """People paste our output in public, and this user's home folder bears their name. Other paths stay as they are."""
    home = os.path.expanduser("~").rstrip("/\\")
    for spelling in {home, home.replace("\\", "/")}:
        if len(spelling) > len("C:") and spelling in text:
            text = re.sub(rf"(?<![\w.~}}-]){re.escape(spelling)}(?=[/\\])", "~", text)
    return text


def print_result(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except OSError as error:
        # Python flushes stdout again on its way out, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        is_closed = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if not is_closed:
            raise CannotMeasure(f"cannot write the result: {reason(error)}") from None


def print_message(text: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, neutralise(text) + "\n")


def _write(stream: TextIO | None, text: str) -> None:
    """Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show."""
    if stream is None:
        return
    if not hasattr(stream, "buffer"):
        stream.write(text)
        return
    stream.flush()
    if stream.isatty():
        stream.write(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding))
    else:
        stream.buffer.write(text.encode("utf-8", "backslashreplace"))
    stream.flush()
