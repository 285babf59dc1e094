"""A whole screen and single key presses, on POSIX and Windows. The terminal is left as it was found."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Callable, NamedTuple, TextIO

from wikiprobe.output.console import neutralise

LEFT_ARROW, RIGHT_ARROW, BACKSPACE, REDRAW = "left", "right", "backspace", "redraw"
PLAIN, BOLD, FAINT = "", "\x1b[1m", "\x1b[2m"
# These switch to the second screen, hide the cursor, and mark pasted text so that it is not taken for key presses.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?2004h", "\x1b[?2004l\x1b[?25h\x1b[?1049l"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# An escape sequence is matched whole, since that of F3 ends in R and that of Alt-y in y.
_KEY = re.compile(r"\x1b\[\[.|\x1b\[[0-?]*[ -/]*[@-~]?|\x1bO.?|\x1b[^\x1b]?|.", re.S)
_UNFINISHED = re.compile(rb"\x1b(?:O|\[[0-?]*)?\Z")
_NAMED = {
    **dict.fromkeys(["\x1b[D", "\x1bOD"], LEFT_ARROW),
    **dict.fromkeys(["\x1b[C", "\x1bOC"], RIGHT_ARROW),
    **dict.fromkeys(["\x7f", "\b"], BACKSPACE),
}
_WINDOWS_ARROWS = {"K": LEFT_ARROW, "M": RIGHT_ARROW}
_SEQUENCE_SECONDS = 0.1

Span = tuple[str, str]  # a style and its text


class Terminal(NamedTuple):
    keys: Iterator[str]  # ends when the terminal goes away
    screen: TextIO

    def size(self) -> tuple[int, int]:
        """Give the columns and the lines."""
        columns, lines = os.get_terminal_size(self.screen.fileno())
        return columns or 80, lines or 24

    def draw(self, lines: Sequence[Sequence[Span]]) -> None:
        styled = not os.environ.get("NO_COLOR")
        rows = [
            "".join(
                f"{style}{neutralise(text)}\x1b[0m" if style and styled else neutralise(text) for style, text in line
            )
            for line in lines
        ]
        _show(self.screen, "\x1b[H" + "\x1b[K\n".join(rows) + "\x1b[J")


def find_screen() -> TextIO | None:
    """Give None unless there is a terminal to read keys from and to draw on."""
    if sys.stdin is None or not sys.stdin.isatty():
        return None
    return next((stream for stream in (sys.stdout, sys.stderr) if stream and stream.isatty()), None)


@contextmanager
def full_screen(screen: TextIO) -> Iterator[Terminal]:
    with _key_presses(screen) as keys:
        try:
            _show(screen, _ENTER)
            yield Terminal(keys, screen)
        finally:
            with suppress(OSError):
                _show(screen, _LEAVE)


def posix_keys(chunks: Iterator[str]) -> Iterator[str]:
    pasting = False
    for chunk in chunks:
        if not chunk:
            yield REDRAW
        for key in _KEY.findall(chunk):
            if key in (_PASTE_START, _PASTE_END):
                pasting = key == _PASTE_START
            elif not pasting:
                yield _NAMED.get(key, key)


def windows_keys(read: Callable[[], str]) -> Iterator[str]:
    """A special key comes as two characters, and the second may be a letter: Insert gives R."""
    while (key := read()) != "\uffff":
        yield _WINDOWS_ARROWS.get(read(), REDRAW) if key in "\0\xe0" else _NAMED.get(key, key)


def _show(screen: TextIO, text: str) -> None:
    screen.write(text.encode(screen.encoding, "replace").decode(screen.encoding))
    screen.flush()


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _ESCAPE_SEQUENCES = 0x0004  # ENABLE_VIRTUAL_TERMINAL_PROCESSING

    @contextmanager
    def _key_presses(screen: TextIO) -> Iterator[Iterator[str]]:
        console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(screen.fileno())), wintypes.DWORD()
        ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode))
        ctypes.windll.kernel32.SetConsoleMode(console, mode.value | _ESCAPE_SEQUENCES)
        try:
            yield windows_keys(msvcrt.getwch)
        finally:
            ctypes.windll.kernel32.SetConsoleMode(console, mode.value)

else:
    import select
    import signal
    import termios

    @contextmanager
    def _key_presses(screen: TextIO) -> Iterator[Iterator[str]]:
        keyboard = sys.stdin.fileno()
        before, single = termios.tcgetattr(keyboard), termios.tcgetattr(keyboard)
        single[0] &= ~termios.IXON  # Ctrl-S, pressed to save, would freeze the screen
        single[3] &= ~(termios.ICANON | termios.ECHO | termios.ISIG)  # Ctrl-C is a key, so it cannot land mid-save
        single[6][termios.VMIN], single[6][termios.VTIME] = 1, 0
        resized, tell = os.pipe()
        os.set_blocking(tell, False)
        # A handler in Python would not run until the next key, if the signal came just before the wait for one.
        told_before = signal.set_wakeup_fd(tell)

        def stop(*_: Any) -> None:
            raise KeyboardInterrupt

        handlers = {signal.SIGTERM: stop, signal.SIGHUP: stop, signal.SIGWINCH: lambda *_: None}
        earlier = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        try:
            termios.tcsetattr(keyboard, termios.TCSANOW, single)
            yield posix_keys(_typed(keyboard, resized))
        finally:
            with suppress(termios.error):
                termios.tcsetattr(keyboard, termios.TCSANOW, before)
                termios.tcflush(keyboard, termios.TCIFLUSH)  # keys pressed too many are not for the shell
            for number, handler in earlier.items():
                signal.signal(number, handler)
            signal.set_wakeup_fd(told_before)
            os.close(resized)
            os.close(tell)

    def _typed(keyboard: int, resized: int) -> Iterator[str]:
        """Yield what is typed, and an empty string when the window changes its size."""
        with suppress(OSError):
            while True:
                if resized in select.select([keyboard, resized], [], [])[0]:
                    os.read(resized, 4096)
                    yield ""
                    continue
                data = more = os.read(keyboard, 4096)
                while more and _UNFINISHED.search(data) and select.select([keyboard], [], [], _SEQUENCE_SECONDS)[0]:
                    data += (more := os.read(keyboard, 4096))
                if not data:
                    return
                yield data.decode("utf-8", "replace")
