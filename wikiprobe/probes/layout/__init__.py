"""What did you take each folder for, and why?

Every command reads a vault as this one shows it. Run it first, and wherever a count surprises you.

  page         a compiled page about a subject
  source page  a compiled summary of one source
  note         raw material: what the wiki cites, and what lies among that
  navigation   an index, a log or a hub. Links to it are live, and links in it count for nothing
  other        not measured: a README, a template, docs, an excluded file

To correct it once, save what --toml prints as wikiprobe.toml in the vault's root, and edit that.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.output.text import Text
from wikiprobe.probes.layout.measure import LayoutFound, PlaceUse, measure_layout
from wikiprobe.probes.layout.pinned import pinned_settings
from wikiprobe.text.paths import prefix
from wikiprobe.text.phrases import count, figure, part_of, some

_MOST_FOLDERS = 30


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--toml", action="store_true", help="print only settings that pin this layout")
    add_vault_flags(parser)


def _run(invocation: Invocation) -> LayoutFound:
    if invocation.args.toml and invocation.args.json == "-":
        raise CannotMeasure("--toml and --json - would both print: give --json a file")
    vault = invocation.open_vault()
    result = measure_layout(vault)
    invocation.minds_the_layout = False
    if invocation.args.toml:
        invocation.instead_of_text = pinned_settings(vault, invocation.stamp().lines())
    _show(result, invocation.text)
    return result


def _show(result: LayoutFound, text: Text) -> None:
    def sure_or_not(key: str, value: str) -> str:
        return value + " (unsure: see above)" * (key in result.unsure)

    ingested = part_of(result.ingested, result.notes, result.ingested_basis.why_not or "")
    with_origin = part_of(result.pages_with_origin, result.pages)
    if not result.origins_basis.holds:
        with_origin += " (unsure: if the others name sources too, --provenance-field or --sources-folder says where)"
    related = part_of(result.pages_with_related, result.pages)
    if result.related_without_links:
        related += f", on {result.related_without_links:,} of them without a link"
    text.figures(
        [
            ("wiki", f"{prefix(result.wiki) or 'the root of the vault'} ({result.why_wiki})"),
            *([("compiler", f"{result.compiler}, whose known rules apply")] if result.compiler else []),
            ("pages", sure_or_not("pages", figure(result.pages))),
            ("  with an origin", sure_or_not("pages_with_origin", with_origin)),
            ("  with a Related list", sure_or_not("pages_with_related", related)),
            ("source pages", sure_or_not("source_pages", figure(result.source_pages))),
            ("notes", sure_or_not("notes", figure(result.notes))),
            ("  ingested", sure_or_not("ingested", result.ingested_basis.state(ingested))),
            *([("links", "go by the pages' titles, which Obsidian would not open")] if result.links_by_title else []),
        ]
    )
    text.worst(
        "Folders",
        ["folder", "role", "files", "why"],
        result.roles,
        lambda row: [prefix(row.folder) or "./", row.role, len(row.paths), row.why + _few(row.paths)],
        _MOST_FOLDERS,
    )
    _show_places("Pages name their sources in", "page", result.origins, text)
    _show_places("Source pages name their notes in", "source page", result.note_names, text)
    _show_places("Related lists stand in", "page", result.related, text)
    if text.verbose:
        files = [(path, row.role) for row in result.roles for path in row.paths]
        text.worst("Files", ["file", "role"], sorted(files), lambda row: row)
        text.worst("Pages without an origin", [""], result.without_origin, lambda path: [path])
        text.worst("Source pages without a note", [""], result.without_note, lambda path: [path])
    else:
        text.note("-v lists every file. To correct this, save what --toml prints as wikiprobe.toml, and edit that.")


def _few(paths: list[str]) -> str:
    return f": {some([path.rpartition('/')[2] for path in paths])}" if len(paths) <= 3 else ""


def _show_places(title: str, noun: str, uses: list[PlaceUse], text: Text) -> None:
    text.worst(title, ["", "", ""], uses, lambda use: [use.place, count(use.files, noun), f"as in {use.example}"])


PROGRAM = Program(_add_arguments, _run)
