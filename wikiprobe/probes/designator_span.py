"""Which pages share a name?

A page's designators are its stem and its aliases, compared by the plugin's slug rule. First come those found
in two or more top-level page folders, by class:

  B  a stem in two folders
  A  a stem in one folder, an alias in another
  C  aliases only

Then come the names that two pages of one folder claim. A name can be in both lists.

It does not say which are homonyms and which are duplicates.
"""

from __future__ import annotations

import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.answers import Answer, question
from wikiprobe.framework.evidence import Table, table
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.output.text import Text
from wikiprobe.stats import count_each
from wikiprobe.text.names import nfc, plugin_slug
from wikiprobe.text.paths import top_folder
from wikiprobe.text.phrases import figure, part_of, some
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import read_vault

CLASSES = {"B": "a stem in two folders", "A": "a stem in one, an alias in another", "C": "aliases only"}
# Each page stands in entities/, opposite concepts/green-thé.md with the alias Sencha.
# What is tested, the page's stem, its text, and the spanning names with their classes.
_CASES: list[tuple[str, str, str, dict[str, str]]] = [
    ("the same stem", "green-thé", "", {"green-thé": "B"}),
    ("case, spaces and NFD in a stem", "Green The\u0301", "", {"green-thé": "B"}),
    ("a block list", "x", '---\naliases:\n  - "Green Thé"\n---\n', {"green-thé": "A"}),
    ("an inline list", "x", '---\naliases: ["a, b", Sencha]\n---\n', {"sencha": "C"}),
    ("a scalar", "x", "---\nalias: sencha\n---\n", {"sencha": "C"}),
    ("BOM and CRLF", "x", "\ufeff---\r\naliases: [Sencha]\r\n---\r\n", {"sencha": "C"}),
    ("invalid YAML", "x", "---\nsummary: Tea: a history\naliases: [Sencha]\n---\n", {"sencha": "C"}),
    ("an alias in the body is none", "x", "aliases: [Sencha]\n", {}),
    ("an accent tells names apart", "green-the", "", {}),
]


class NamedPage(NamedTuple):
    file: str
    folder: str
    by_stem: bool

    @property
    def by(self) -> str:
        return "stem" if self.by_stem else "alias"


class Designator(NamedTuple):
    name: str
    pages: list[NamedPage]

    @property
    def spans(self) -> bool:
        return len({page.folder for page in self.pages}) > 1

    @property
    def within_folder(self) -> bool:
        return len({page.folder for page in self.pages}) < len(self.pages)

    @property
    def kind(self) -> str:
        stem_folders = {page.folder for page in self.pages if page.by_stem}
        return "B" if len(stem_folders) > 1 else "A" if stem_folders else "C"

    def to_json(self) -> dict[str, Any]:
        pages = [{"file": page.file, "folder": page.folder, "by": page.by} for page in self.pages]
        return {"name": self.name, **({"class": self.kind} if self.spans else {}), "pages": pages}


@dataclass(frozen=True)
class Designators:
    names: int
    spanning: list[Designator]
    within_folder: list[Designator]

    @property
    def classes(self) -> dict[str, int]:
        return count_each(sorted(CLASSES), (designator.kind for designator in self.spanning))

    def to_json(self) -> dict[str, Any]:
        return {
            "names": self.names,
            "spanning": len(self.spanning),
            "classes": self.classes,
            "within_folder": len(self.within_folder),
            "designators": [designator.to_json() for designator in self.spanning],
            "within_folder_designators": [designator.to_json() for designator in self.within_folder],
        }


def measure_designators(vault: Vault) -> Designators:
    pages: dict[str, list[NamedPage]] = {}
    for page in vault.pages:
        folder, stem = top_folder(page.path, vault.layout.wiki), plugin_slug(page.stem)
        for name in {stem, *map(plugin_slug, page.aliases)} - {""}:
            pages.setdefault(name, []).append(NamedPage(page.path, folder, name == stem))
    shared = [Designator(name, pages[name]) for name in sorted(pages) if len(pages[name]) > 1]
    return Designators(
        len(pages),
        sorted((d for d in shared if d.spans), key=lambda designator: list(CLASSES).index(designator.kind)),
        sorted((d for d in shared if d.within_folder), key=lambda designator: -len(designator.pages)),
    )


class Verification(NamedTuple):
    cases: dict[str, bool]

    def to_json(self) -> dict[str, Any]:
        return {"failed": sum(not passed for passed in self.cases.values()), "cases": self.cases}


def verify(invocation: Invocation) -> Verification:
    """Run the real reader on small vaults whose answers are known."""
    cases = {name: _spanning(stem, text) == expected for name, stem, text, expected in _CASES}
    invocation.text.figures((name, "ok" if passed else "FAILED") for name, passed in cases.items())
    invocation.gate(*(f"--verify: {name}" for name, passed in cases.items() if not passed))
    return Verification(cases)


def _spanning(stem: str, text: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as root:
        for path, content in {"concepts/green-thé": "---\naliases: [Sencha]\n---\n", f"entities/{stem}": text}.items():
            file = Path(root, "wiki", path + ".md")
            file.parent.mkdir(parents=True)
            file.write_bytes(content.encode("utf-8"))
        return {found.name: found.kind for found in measure_designators(read_vault(root, VaultOptions())).spanning}


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--expect", action="append", default=[], metavar="NAME", help="exit 1 unless it spans folders (repeatable)"
    )
    parser.add_argument("--verify", action="store_true", help="check the reader on built-in cases; needs no vault")
    add_vault_flags(parser, needed=lambda args: not args.verify)


def _run(invocation: Invocation) -> Result:
    args = invocation.args
    if args.verify:
        if args.expect:
            raise CannotMeasure("--verify reads no vault, so --expect would check nothing: run them one at a time")
        return verify(invocation)
    result = measure_designators(invocation.open_vault())
    _show(result, invocation.text)
    if args.expect:
        spanning = {designator.name for designator in result.spanning}
        missed = [name for name in args.expect if plugin_slug(nfc(name)) not in spanning]
        invocation.gate(*(f"--expect {name}: that name does not span folders" for name in missed))
    return result


def _show(result: Designators, text: Text) -> None:
    text.figures(
        [
            ("names that span folders", part_of(len(result.spanning), result.names)),
            *((f"  {kind}  {meaning}", figure(result.classes[kind])) for kind, meaning in CLASSES.items()),
            ("names shared within a folder", part_of(len(result.within_folder), result.names)),
        ]
    )

    def listed(designator: Designator) -> str:
        files = [page.file + ("" if page.by_stem else " (alias)") for page in designator.pages]
        return some(files, len(files) if text.verbose else 3)

    text.worst("Across folders", ["class", "name", "pages"], result.spanning, lambda d: [d.kind, d.name, listed(d)], 10)
    text.worst("Within a folder", ["name", "pages"], result.within_folder, lambda d: [d.name, listed(d)])


def _tables(result: Designators) -> Iterator[Table]:
    for title, key, designators in (
        ("Across folders", "designators", result.spanning),
        ("Within one folder", "within_folder_designators", result.within_folder),
    ):
        rows = ([name, len(pages), [f"{one.file} ({one.by})" for one in pages]] for name, pages in designators)
        yield table(title, key, ["name", "pages", "claimed by"], rows)


@question("names", "Do pages share a name?", tables=_tables, rank=100)
def _question(result: Designators) -> Answer:
    """File names and aliases count. A shared name may mark a duplicate, or two things that are called alike."""
    if not result.names:
        return Answer.unknown("no page has a name to compare")
    shared = len({designator.name for designator in (*result.spanning, *result.within_folder)})
    reading = "a link by such a name may open the wrong one" if shared else ""
    answer = Answer.of_share(shared, result.names, "name", "belong[s|] to several pages", reading, "names and aliases")
    return answer if shared else answer._replace(figure="No two pages share a file name or an alias")


PROBE = Probe(
    measure=measure_designators,
    own_program=Program(_add_arguments, _run),
    questions=[_question],
    headlines={"spanning": "spanning", "within_folder": "within_folder"},
)
