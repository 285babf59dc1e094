"""What a script imports: run() for the shipped probes, open_vault() and provenance_line() for your own."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

from wikiprobe.registry import missing_packages
from wikiprobe.start import start

if TYPE_CHECKING:
    from wikiprobe.api import open_vault, provenance_line

__all__ = ["open_vault", "provenance_line", "run"]


def __getattr__(name: str) -> Any:
    """Imported only when asked for, so that a failure at start-up gets its exit code from start()."""
    if name not in __all__:
        raise AttributeError(name)
    from wikiprobe import api

    return getattr(api, name)


def run(command: str) -> None:
    """Run one command with this process's arguments, and exit with its code."""
    if missing_packages():
        _restart_in_project_environment()
    start([command, *sys.argv[1:]])


def _restart_in_project_environment() -> None:
    """Use the project's .venv, so that nobody has to activate it first."""
    environment = os.path.join(os.path.dirname(os.path.realpath(__file__)), ".venv")
    python = os.path.join(environment, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
    if not os.path.exists(python) or os.path.realpath(sys.prefix) == os.path.realpath(environment):
        return
    if os.name != "nt":
        os.execv(python, [python, *sys.argv])
    import signal
    import subprocess

    # On Windows, exec would return to the shell at once. Ctrl-C reaches both processes, and is the child's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([python, *sys.argv]))
