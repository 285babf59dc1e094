"""Work out one value in a forked process while this one goes on."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable, TypeVar

T = TypeVar("T")


@contextmanager
def on_second_core(compute: Callable[[], T], *, worthwhile: bool) -> Iterator[Callable[[], T]]:
    """Gives a function that returns the value. If the other process fails in any way, this one does the work."""
    if not (worthwhile and sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1):
        yield compute
        return
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe:
        child = _start(compute, reading, writing)

        def result() -> T:
            try:
                value: T = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                return compute()
            return value

        try:
            yield result
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _start(compute: Callable[[], object], reading: int, writing: int) -> int | None:
    with open(writing, "wb") as pipe:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)  # about numpy's threads, which the child never uses
                child = os.fork()
        except OSError:
            return None
        if child:
            return child
        try:
            os.close(reading)
            sys.stderr = None  # no second progress bar
            pipe.write(pickle.dumps(compute(), pickle.HIGHEST_PROTOCOL))
            pipe.flush()
        finally:
            os._exit(0)
