"""What a script imports: run() for the shipped probes, open_vault() and provenance_line() for your own."""

from __future__ import annotations

import os
import sys
from importlib.util import find_spec
from typing import NoReturn

from wikiprobe import cli
from wikiprobe.api import open_vault, provenance_line

__all__ = ["open_vault", "provenance_line", "run"]


def run(command: str) -> NoReturn:
    """Run one command with this process's arguments, and exit with its code."""
    if cli.missing_packages(command) or not find_spec("bs4"):  # the scorers want it for a file that is not in UTF-8
        _restart_in_project_environment()
    cli.console([command, *sys.argv[1:]])


def _restart_in_project_environment() -> None:
    """Use the environment that `make` created, so that nobody has to activate it first."""
    environment = os.path.join(os.path.dirname(os.path.realpath(__file__)), ".venv")
    python = os.path.join(environment, "bin", "python")
    if os.path.exists(python) and os.path.realpath(sys.prefix) != os.path.realpath(environment):
        os.execv(python, [python, *sys.argv])
