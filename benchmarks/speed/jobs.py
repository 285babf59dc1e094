"""The command lines that are timed."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from benchmarks.speed.running import Job
from wikiprobe.registry import COMMANDS

PROJECT = Path(__file__).resolve().parents[2]
_ARMS = ("A graph", "B co-occurrence", "C embedding", "0 rewired")


def baseline(vault: Path) -> Job:
    return Job([sys.executable, str(Path(__file__).with_name("baseline.py")), str(vault)], " links in ")


def on_vault(vault: Path) -> dict[str, Job]:
    """Each command that reads a vault, with its defaults. The two that need a second side get the same vault again."""
    jobs = {name: _job(name, command.arguments_for(vault)) for name, command in COMMANDS.items() if command.on_a_vault}
    return {**jobs, "report-html": _job("report", ["--vault", str(vault), "--html", "report.html"])}


def on_sheets() -> dict[str, Job]:
    """The commands that read no vault, on sheets of the default length. `rate` waits for a person or a model."""
    items, duels = range(1, 121), range(1, 61)
    files = {
        "blind.md": "".join(f"{n}. a{n} —[b{n}]— c{n}   ___\n" for n in items),
        "key.json": json.dumps([{"nr": n, "arm": _ARMS[n % 4]} for n in items]),
        "ratings.txt": "".join(f"{n} {'yn?'[n % 3]}\n" for n in items),
        "duels.json": json.dumps([{"nr": n, "L": _ARMS[n % 2], "R": _ARMS[1 - n % 2]} for n in duels]),
        "choices.txt": "".join(f"{n} {'LRL'[n % 3]}\n" for n in duels),
    }
    flags = {
        "score-blind": ["--ratings", "ratings.txt", "--key", "key.json"],
        "forced-choice": ["--blind", "blind.md", "--key", "key.json", "--arms", *_ARMS[:2]],
        "score-duels": ["--choices", "choices.txt", "--key", "duels.json"],
    }
    return {name: _job(name, arguments)._replace(files=files) for name, arguments in flags.items()}


def _job(name: str, arguments: list[str]) -> Job:
    return Job([sys.executable, str(PROJECT / COMMANDS[name].script), *arguments], "# wikiprobe ")
