"""The four parts of the benchmark. Each makes its vaults, runs its jobs one after another, and returns its tables."""

from __future__ import annotations

import hashlib
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Callable

from benchmarks.speed import jobs, peers, tables, vaults
from benchmarks.speed.limits import LIMITS
from benchmarks.speed.running import Caps, Cost, Failure, Job, run
from benchmarks.speed.tables import BASELINE, Column, Outcome

_GENERATOR = ("language.py", "vaults.py", "limits.py", "peers.py")  # kept vaults are made again when these change
_BASELINE_REPEATS = 2
_LIMIT_COMMANDS = ("rebuild", "lint", "report")  # the report runs every other probe's code


def write_vault(folder: Path, files: Iterable[tuple[str, str]]) -> Path:
    for path, text in files:
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode("utf-8"))
    return folder


class Benchmark:
    def __init__(self, args: Namespace, folder: Path) -> None:
        self.failures: list[str] = []  # of wikiprobe's commands; a peer's is only a result
        self._args = args
        self._caps = Caps(args.timeout, args.memory_cap)
        generator = b"".join(Path(__file__).with_name(name).read_bytes() for name in _GENERATOR)
        self._folder = folder / f"seed-{args.seed}-{hashlib.sha256(generator).hexdigest()[:8]}"

    def sizes(self) -> str:
        results: dict[str, Column] = {}
        if not self._args.vault:
            example = jobs.PROJECT / "examples" / "vault"
            results["example"] = self._with_baseline("example", example, jobs.on_sheets(), {})
        smaller: Column = {}
        for label, vault in self._by_size():
            smaller = results[label] = self._with_baseline(label, vault, {}, smaller)
        return tables.against_baseline("by size", results)

    def shapes(self) -> str:
        made = {name: self._vault(name, partial(vaults.LOPSIDED[name], self._args.seed)) for name in self._args.shapes}
        results = {name: self._with_baseline(name, vault, {}, {}) for name, vault in made.items()}
        return tables.against_baseline("lopsided vaults", results)

    def peers(self) -> str:
        installed = {
            "llmwiki": self._args.llmwiki,
            "obsidiantools": self._args.obsidiantools,
            "obsidian-wiki": self._args.obsidian_wiki,
        }
        absent = [f"\n{name} is not installed: see docs/performance.md." for name in installed if not installed[name]]
        pairs: dict[str, tuple[Outcome, Outcome]] = {}
        smaller: dict[str, Outcome] = {}
        for label, vault in self._by_size() if any(installed.values()) else ():
            for task, ours, theirs in self._peer_tasks(vault):
                our_outcome = self._ours(f"{label}: {task}, ours", ours, self._caps, self._args.repeats)
                smaller[task] = _hopeless(smaller.get(task)) or self._run(f"{label}: {task}, theirs", theirs)
                pairs[f"{task}, {label}"] = our_outcome, smaller[task]
        return "\n".join([*([tables.against_peers(pairs)] if pairs else []), *absent])

    def limits(self) -> str:
        caps = Caps(self._args.limit_timeout, self._args.limit_memory_cap)
        results: dict[str, dict[str, Outcome]] = {}
        for number, (case, limit) in enumerate(LIMITS.items()):
            available = jobs.on_vault(self._vault(f"limit-{number}", partial(limit.files, self._args.seed)))
            results[case] = {
                name: self._ours(f"{case}: {name}", job._replace(proof=limit.warning or job.proof), caps, 1)
                for name, job in available.items()
                if name in (self._args.commands or _LIMIT_COMMANDS)
            }
        return tables.by_input(f"Limits, under caps of {caps.seconds:g} s and {caps.megabytes:,} MB", results)

    def _by_size(self) -> Iterator[tuple[str, Path]]:
        if self._args.vault:
            yield self._args.vault.name, self._args.vault
            return
        for pages in sorted(self._args.sizes):
            yield f"{pages:,} pages", self._vault(f"{pages} pages", partial(vaults.even, pages, self._args.seed))

    def _peer_tasks(self, vault: Path) -> Iterator[tuple[str, Job, Job]]:
        if self._args.llmwiki:
            # A given vault may have changed since the last run, so its copy is not kept.
            name = f"{vault.name} for llmwiki"
            project = self._vault(name, partial(peers.in_llmwiki_shape, vault), reuse=not self._args.vault)
            for command in filter(self._is_chosen, ("lint", "eval")):
                theirs = peers.llmwiki(self._args.llmwiki, command, project)
                yield f"{command} / llmwiki {command}", jobs.on_vault(project)[command], theirs
        if self._args.obsidian_wiki and self._is_chosen("lint"):
            theirs = peers.obsidian_wiki(self._args.obsidian_wiki, vault)
            yield "lint / obsidian-wiki lint", jobs.on_vault(vault)["lint"], theirs
        if self._args.obsidiantools and self._is_chosen("indegree"):
            theirs = peers.obsidiantools(self._args.obsidiantools, vault)
            yield "indegree / obsidiantools", jobs.on_vault(vault)["indegree"], theirs

    def _vault(self, name: str, files: Callable[[], vaults.Files], *, reuse: bool = True) -> Path:
        folder = self._folder / re.sub(r"\W+", "-", name)
        if not (reuse and folder.exists()):
            print(f"generating {name}", file=sys.stderr)
            unfinished = folder.with_suffix(".part")
            for old in (folder, unfinished):
                shutil.rmtree(old, ignore_errors=True)
            write_vault(unfinished, files()).rename(folder)
        return folder

    def _is_chosen(self, command: str) -> bool:
        return not self._args.commands or command in self._args.commands

    def _with_baseline(self, label: str, vault: Path, more: Mapping[str, Job], smaller: Column) -> Column:
        def baseline() -> Outcome:
            return self._ours(f"{label}: {BASELINE}", jobs.baseline(vault), self._caps, _BASELINE_REPEATS)

        # It goes first, to bring the files into the system's cache, and again after each command. A machine's speed
        # drifts, so it takes the fastest of them all, as each command does.
        baselines, outcomes = [baseline()], {}
        for name, job in {**jobs.on_vault(vault), **more}.items():
            if self._is_chosen(name):
                skipped = _hopeless(smaller[name]) if name in smaller else None
                outcome = skipped or self._ours(f"{label}: {name}", job, self._caps, self._args.repeats)
                baselines.append(baseline())
                outcomes[name] = outcome
        return {BASELINE: _fastest(baselines), **outcomes}

    def _ours(self, label: str, job: Job, caps: Caps, repeats: int) -> Outcome:
        outcome = self._run(label, job, caps, repeats)
        if isinstance(outcome, Failure):
            self.failures.append(f"{label}: {outcome.reason}")
        return outcome

    def _run(self, label: str, job: Job, caps: Caps | None = None, repeats: int = 0) -> Outcome:
        if self._args.generate_only:
            return Failure("not run")
        outcome = run(job, caps or self._caps, repeats or self._args.repeats)
        detail = f" ({outcome.detail})" if isinstance(outcome, Failure) and outcome.detail else ""
        print(f"{label}: {tables.both_amounts(outcome)}{detail}", file=sys.stderr)
        return outcome


def _fastest(outcomes: list[Outcome]) -> Outcome:
    return min((cost for cost in outcomes if isinstance(cost, Cost)), default=outcomes[0])


def _hopeless(on_smaller_vault: Outcome | None) -> Failure | None:
    if isinstance(on_smaller_vault, Failure) and on_smaller_vault.over_cap:
        return Failure("not run", over_cap=True)
    return None
