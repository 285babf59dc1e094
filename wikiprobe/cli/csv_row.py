"""The row of --csv: the provenance, and then the command's headline numbers or the keys of --get."""

from __future__ import annotations

import os
from typing import Any

from wikiprobe.cli.json_keys import value_of
from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.output.console import without_own_home
from wikiprobe.output.provenance import Stamp
from wikiprobe.registry import Command

# These follow the headlines that a probe gives to the report and to compare.
_MORE_HEADLINES = {
    "layout": ("pages", "source_pages", "notes", "ingested", "pages_with_origin", "pages_with_related"),
    "compare": (
        "pages.added", "pages.removed", "pages.renamed", "dead_links.new", "dead_links.repaired", "dead_links.stubbed",
        "dead_links.removed", "worse.pages",
    ),
    "check": ("faults", "leads"),
    "picker": ("notes", "top_hits_ingested", "top_hits_chance"),
    "related": ("sections", "order_kept", "order_chance"),
    "coverage": ("control_share", "mentions", "recorded"),
    "designator-span": ("names",),
    "graph-yield": ("edges",),
    "fidelity": ("fidelity",),
    "omission": ("control_share", "sections", "counts.dropped"),
    "question": ("questions", "found.wiki", "found.notes", "found.control", "counts.not_in_the_wiki"),
    "conflict": ("figures", "compared"),
}  # fmt: skip


def csv_row(command: Command, invocation: Invocation, stamp: Stamp, data: dict[str, Any]) -> dict[str, Any]:
    code, _, *inputs = (line.removeprefix("# ") for line in stamp.lines())
    provenance = {
        "time": stamp.time.isoformat(timespec="seconds"),
        "vault": _name_of(invocation.args.vault or invocation.args.new),
        "revision": stamp.revision and stamp.revision.name,
        "revision_time": stamp.revision and stamp.revision.time,
        "code": code,
        "input": without_own_home(" · ".join(inputs)),
    }
    if keys := invocation.args.get:
        return provenance | {key: value_of(key, data, f"--get {key}") for key in keys}
    return provenance | _headlines(command, invocation, data)


def _headlines(command: Command, invocation: Invocation, data: dict[str, Any]) -> dict[str, Any]:
    probe = getattr(command.load(), "PROBE", None)
    keys = [*(probe.headlines.values() if probe else ()), *_MORE_HEADLINES.get(command.name, ())]
    columns = invocation.headlines or {key: key for key in keys}
    if not columns or any(key.partition(".")[0] not in data for key in columns.values()):
        raise CannotMeasure("--csv: this result has no headline numbers; name its columns with --get")
    return {column: value_of(key, data, "--csv") for column, key in columns.items()}


def _name_of(vault: str) -> str:
    """Give a relative path as it was typed, and of any other only its end, since a result holds no absolute path."""
    location = os.path.normpath(os.path.expanduser(vault))
    if os.path.isabs(location) or os.path.basename(location) in (os.curdir, os.pardir):
        parts = without_own_home(os.path.abspath(location)).split(os.sep)
        return "/".join(parts[1:][-2:])
    return location.replace(os.sep, "/")
