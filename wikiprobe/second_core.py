"""Work out one value in a second process while this one goes on.

multiprocessing would run the user's script again, and import from the current folder, which may be a vault.
"""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from wikiprobe.second_core import serve; serve()"


def has_second_core() -> bool:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) > 1


class SecondCore(ExitStack):
    """Its process ends with its `with` block, however that is left."""

    def start(self, work: Callable[..., object], *arguments: object) -> None:
        command, pipe = [sys.executable, "-c", _PROGRAM, *sys.path], subprocess.PIPE
        self._process = self.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe))
        self.callback(self._process.kill)
        assert self._process.stdin
        with suppress(OSError):  # It has failed already, and `value` will say why.
            pickle.dump(pickle.dumps((work, arguments)), self._process.stdin)
            self._process.stdin.flush()

    def value(self) -> Any:
        pickled, errors = self._process.communicate()
        if self._process.returncode:
            cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
            raise RuntimeError(f"the second process ended with code {self._process.returncode}: {cause}")
        return pickle.loads(pickled)


def serve() -> None:
    """The task is pickled twice, so that the first process need not wait while this one imports what it names."""
    gc.disable()
    work, arguments = pickle.loads(pickle.load(sys.stdin.buffer))
    sys.stdout.buffer.write(pickle.dumps(work(*arguments)))
    sys.stdout.flush()
    os._exit(0)  # Freeing a million objects would only keep the first process waiting.
