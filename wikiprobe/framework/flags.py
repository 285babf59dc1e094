"""Flags that several commands share."""

from __future__ import annotations

import math
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.layout.settings import nearest_vault


def whole_number(minimum: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < minimum:
            raise ArgumentTypeError(f"{text} is not a whole number of at least {minimum}")
        return int(text)

    return parse


def number_between(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise ArgumentTypeError(f"{text} is not a number from {low:g} to {high:g}")
        return value

    return parse


class Setting(NamedTuple):
    """A flag of one probe. Its value reaches the measure as a keyword."""

    flag: str
    parse: Callable[[str], Any]
    default: Any
    help: str
    metavar: str = "N"
    changes_a_number: bool = True  # and so stands in the provenance line

    @property
    def name(self) -> str:
        return self.flag.removeprefix("--").replace("-", "_")

    def add_to(self, parser: ArgumentParser) -> None:
        explained = f"{self.help} (default: {self.default})"
        parser.add_argument(self.flag, type=self.parse, default=self.default, metavar=self.metavar, help=explained)


MIN_ALIAS = Setting("--min-alias", whole_number(1), 3, "ignore shorter names")


def comma_list(text: str) -> list[str]:
    items = [item.strip() for item in text.split(",") if item.strip()]
    if not items:
        raise ArgumentTypeError("the list is empty")
    return items


def some_of(noun: str, choices: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = comma_list(text)
        if unknown := [name for name in names if name not in choices]:
            raise ArgumentTypeError(f"no {noun} {unknown[0]}; there are {', '.join(choices)}")
        return names

    return parse


def add_output_flags(parser: ArgumentParser) -> None:
    parser.set_defaults(csv=None)
    add = parser.add_argument_group("output").add_argument
    add("--json", metavar="FILE", help="also write JSON; - prints only JSON")
    add("-v", "--verbose", action="store_true", help="list every case, not only the worst few")
    add("--quiet", action="store_true", help="print only what failed")
    add("--get", metavar="KEY,…", type=comma_list, action="extend", help="print only these JSON values, on one line")
    add("--require", action="append", default=[], metavar="'KEY<=N'", help="exit 1 unless this holds in the JSON")
    add("--allow-unchecked", action="store_true", help="let a gate pass on the part that could be checked")


def add_vault_flags(
    parser: ArgumentParser, *, needed: Callable[[Namespace], bool] = lambda args: True, without: Sequence[str] = ()
) -> None:
    """`needed` says whether a run with these flags reads a vault, which is then looked for if none is named."""
    parser.set_defaults(needs_vault=needed, find_vault=_default_vault)
    parser.set_defaults(config=True, roles=None, without_notes=None, at=None, staged=False)
    add = parser.add_argument_group(
        "vault", "The layout is detected; `wikiprobe layout` shows it, and why."
    ).add_argument
    add("--vault", metavar="DIR", help="its root (default: the nearest marked as a vault, or . if it holds wiki/)")
    if "--at" not in without:
        add("--at", metavar="REV", help="measure this git commit, tag or branch, without a checkout")
    if "--staged" not in without:
        add("--staged", action="store_true", help="read what is staged in git for the next commit")
    if "--csv" not in without:
        add("--csv", metavar="FILE", help="append one row: the provenance, then the headline numbers or those of --get")
    add(
        "--config",
        metavar="FILE",
        default=True,
        help="read settings from this file, not from the vault's wikiprobe.toml",
    )
    add("--no-config", dest="config", action="store_false", help="read no settings file")
    add("--wiki", metavar="DIR", help="the wiki's folder in the vault")
    add("--page-folders", "--folders", metavar="A,B", type=comma_list, action="extend", help="its folders of pages")
    add("--sources-folder", metavar="DIR", action="append", help="a folder of source pages (repeatable)")
    add("--notes", metavar="DIR", action="append", help="a folder of notes, which may lie outside (repeatable)")
    add("--provenance-field", metavar="F", help="the one field that lists a page's sources")
    add("--source-field", metavar="F", help="the field in which a source page names its note")
    add("--related", metavar="TITLE", action="append", help="the heading of a Related section (repeatable)")
    add("--sections", metavar="A,B", dest="related", type=comma_list, action="extend", help="the same, as a list")
    add("--mentions", metavar="TITLE", action="append", help="the heading of a Mentions section (repeatable)")
    add("--exclude-path", metavar="GLOB", action="append", help="do not measure these files (repeatable)")
    add(
        "--links",
        choices=["default", "obsidian", "web"],
        help="obsidian: only what Obsidian would open is live; web: what GitHub or a site would",
    )


def _default_vault(args: Namespace) -> str:
    """Git runs its hooks in the repository's root, and most vaults that an agent keeps bear no mark at all."""
    if args.staged and os.path.exists(".git"):
        return os.curdir
    try:
        return nearest_vault()
    except CannotMeasure:
        if os.path.isdir("wiki"):
            return os.curdir
        raise


def vault_options(args: Namespace) -> VaultOptions:
    return VaultOptions.of(**{name: getattr(args, name) for name in VaultOptions._fields})
