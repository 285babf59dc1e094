"""What one program costs, each time in a new process, with an empty working folder and nothing cached."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wikiprobe.text.phrases import shorten

ENOUGH_SECONDS = 15  # no further repeat starts after a job has run this long in all
_STOPWATCH = str(Path(__file__).with_name("stopwatch.py"))


class Job(NamedTuple):
    program: Sequence[str]
    proof: str  # text that only a run that did its work prints: exit 1 may be a failed gate or a crash
    files: Mapping[str, str] = {}  # written into the working folder first
    folder: Path | None = None  # for a program that has to start in its project


class Caps(NamedTuple):
    seconds: float
    megabytes: int


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Failure(NamedTuple):
    reason: str
    over_cap: bool = False
    detail: str = ""  # for the log: it may hold a path, and the tables are for publishing


def run(job: Job, caps: Caps, repeats: int = 1) -> Cost | Failure:
    """The fastest run's time, since other load only ever adds to it, and the largest peak."""
    costs: list[Cost] = []
    while len(costs) < repeats and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
        outcome = _run_once(job, caps)
        if isinstance(outcome, Failure):
            return outcome
        costs.append(outcome)
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def _run_once(job: Job, caps: Caps) -> Cost | Failure:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in job.files.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        result, log = Path(scratch, "result"), Path(scratch, "log")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("WIKIPROBE_")}
        environment.update(WIKIPROBE_CACHE_DIR=f"{scratch}/cache", WIKIPROBE_STATE_DIR=f"{scratch}/state", NO_COLOR="1")
        with log.open("wb") as output:
            subprocess.run(
                [sys.executable, "-I", "-S", _STOPWATCH, str(result), *map(str, caps), *job.program],
                cwd=job.folder or scratch,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                check=True,
            )
        status, seconds, megabytes = map(float, result.read_text("ascii").split())
        printed = log.read_text("utf-8", "replace")
    if seconds >= caps.seconds:
        return Failure(f"over {caps.seconds:g} s", over_cap=True)
    finished = status in (0, 1) and job.proof in printed
    out_of_memory = any(sign in printed for sign in ("out of memory", "MemoryError", "memory allocation"))
    if megabytes > caps.megabytes or (out_of_memory and not finished):
        return Failure(f"over {caps.megabytes:,} MB", over_cap=True)
    if not finished and "too many open files" in printed.lower():
        return Failure("too many open files", over_cap=True)
    if not finished:
        last_line = shorten(printed.strip().rpartition("\n")[2], 200)
        return Failure(f"exit {status:.0f}" if status else f"did not say “{job.proof}”", detail=last_line)
    return Cost(seconds, megabytes)
