"""Work out one value in a forked process while this one goes on."""

from __future__ import annotations

import os
import pickle
import select
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from typing import Callable, NoReturn, TypeVar

T = TypeVar("T")
MANY_PAGES = 2_000  # below this, a fork gains too little
_taken = threading.Lock()  # one child at a time, and no grandchild


@contextmanager
def on_second_core(compute: Callable[[], T], *, worthwhile: bool) -> Iterator[Callable[[], T]]:
    """Gives a function that returns the value. If the other process fails in any way, this one does the work.

    Only the value comes back. A file that `compute` is the first to read is missing from the vault's hashes,
    warnings and skipped files until this process reads it too.
    """
    if not (worthwhile and _can_fork()):
        yield compute
        return
    with _taken, ExitStack() as cleanup:
        pipe = None
        with suppress(OSError):  # out of processes, memory or file handles
            pipe = _start(compute, cleanup)

        def result() -> T:
            if pipe:
                with suppress(EOFError, pickle.UnpicklingError):
                    value: T = pickle.load(pipe)
                    return value
            return compute()

        yield result


def _can_fork() -> bool:
    """Not on macOS, whose own libraries are unsafe after a fork; nor beside a thread, which may hold a lock."""
    alone = threading.active_count() == 1 and not _taken.locked()
    return sys.platform == "linux" and alone and len(os.sched_getaffinity(0)) > 1


def _start(compute: Callable[[], object], cleanup: ExitStack) -> BufferedReader:
    reading, writing = os.pipe()
    pipe = cleanup.enter_context(open(reading, "rb"))  # noqa: SIM115
    # The child never sees Ctrl-C, or it might unwind through its parent's code and clean up after it.
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # about numpy's threads, which are made for this
            child = os.fork()
        if not child:
            _serve(compute, reading, writing)
        cleanup.callback(_end, child, pipe)
    finally:
        os.close(writing)
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    return pipe


def _end(child: int, pipe: BufferedReader) -> None:
    pipe.close()
    with suppress(ChildProcessError):  # a caller that ignores SIGCHLD passes that on
        os.waitpid(child, 0)


def _serve(compute: Callable[[], object], reading: int, writing: int) -> NoReturn:
    try:
        os.close(reading)
        sys.stderr = None  # no second progress bar
        threading.Thread(target=_exit_once_unheard, args=(writing,)).start()
        with open(writing, "wb", closefd=False) as pipe:
            pipe.write(pickle.dumps(compute(), pickle.HIGHEST_PROTOCOL))
    finally:
        os._exit(0)


def _exit_once_unheard(writing: int) -> None:
    """The pipe loses its reader when the parent is done, has failed or was killed."""
    watch = select.poll()
    watch.register(writing, select.POLLERR)
    watch.poll()
    os._exit(0)
