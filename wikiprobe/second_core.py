"""Work out one value in a forked process while this one goes on."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Callable, NoReturn, TypeVar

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
        child = None
        with suppress(OSError):  # out of processes or file handles, or no temporary folder
            # In a file, not a pipe, so that the child need not keep its memory until the value is asked for.
            answer = cleanup.enter_context(tempfile.TemporaryFile())
            child = _start(compute, answer, cleanup)

        def result() -> T:
            if child:
                _wait_for(child)
                answer.seek(0)
                with suppress(EOFError, pickle.UnpicklingError):
                    value: T = pickle.load(answer)
                    return value
            return compute()

        yield result


def _can_fork() -> bool:
    """Not on macOS, whose own libraries are unsafe after a fork; nor beside a thread, which may hold a lock."""
    alone = threading.active_count() == 1 and not _taken.locked()
    return sys.platform == "linux" and alone and len(os.sched_getaffinity(0)) > 1


def _start(compute: Callable[[], object], answer: IO[bytes], cleanup: ExitStack) -> int:
    """The child ends when this process lets go of a pipe: at the clean-up, or by being killed."""
    watched, held = os.pipe()
    lifeline = cleanup.enter_context(open(held, "wb"))  # noqa: SIM115
    # The child never sees Ctrl-C, or it might unwind through its parent's code and clean up after it.
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # about numpy's threads, which are made for this
            child = os.fork()
        if not child:
            _serve(compute, answer, watched, held)
        cleanup.callback(_wait_for, child)
        cleanup.callback(lifeline.close)
    finally:
        os.close(watched)
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    return child


def _wait_for(child: int) -> None:
    with suppress(ChildProcessError):  # already gone
        os.waitpid(child, 0)


def _serve(compute: Callable[[], object], answer: IO[bytes], watched: int, held: int) -> NoReturn:
    def exit_with_the_parent() -> None:
        os.read(watched, 1)
        os._exit(0)

    try:
        os.close(held)
        sys.stderr = None  # no second progress bar
        threading.Thread(target=exit_with_the_parent).start()
        pickle.dump(compute(), answer, pickle.HIGHEST_PROTOCOL)
        answer.flush()
    finally:
        os._exit(0)
