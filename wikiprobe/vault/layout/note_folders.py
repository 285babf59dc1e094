"""Which of the files outside the wiki are notes: those that it cites, and those that lie among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import NOTE, OTHER, Doubt, Verdict
from wikiprobe.vault.note_finder import original_of
from wikiprobe.vault.paths import folder_of, folders_above, is_markdown, prefix

_MANY = 0.2  # of a folder's files, or of all that are cited
_FEWEST_UNCITED = 5
_PAPERS = (".pdf", ".docx")
_CITED = Verdict(NOTE, "the wiki cites it")
_UNCITED = Verdict(OTHER, "nothing cites it, and it is not among cited files")
_SCAFFOLDING = Verdict(OTHER, "it is about the vault, and nothing cites it")
_CONVERSION = Verdict(OTHER, "another form of a note that is counted")
_ATTACHMENT = Verdict(OTHER, "not Markdown, and nothing cites it")


class NoteFolders(NamedTuple):
    folders: list[str]
    verdicts: dict[str, Verdict]
    doubts: list[Doubt]


def find_notes(files: Sequence[str], cited: Collection[str], by_path: Collection[str], wiki: str) -> NoteFolders:
    """`by_path` are those of the cited files that no mere namesake could have been taken for."""
    areas = {path: _areas(path, wiki) for path in files}
    sizes = Counter(area for path in files if is_markdown(path) or path in cited for area in areas[path])
    hits = Counter(area for path in cited for area in areas[path])
    sure = Counter(area for path in by_path for area in areas[path])

    def why_notes(area: str, depth: int) -> str | None:
        is_named = not depth and usual_names.plain(area.rpartition("/")[2]) in usual_names.NOTE_FOLDERS
        is_main = not depth and hits[area] >= _MANY * len(cited) and (sure[area] or hits[area] > 1)
        if hits[area] and (is_named or is_main or hits[area] >= max(_MANY * sizes[area], min(2, sizes[area]))):
            return f"the wiki cites files in {prefix(area) or 'the root'}"
        return "the folder's name; nothing cites them" if is_named else None

    verdicts, folders = {}, set()
    with_cited = set(map(folder_of, cited))
    reasons: dict[str, Verdict | None] = {}
    for path in files:
        for depth, area in enumerate(areas[path]):
            if area not in reasons:
                reasons[area] = Verdict(NOTE, why) if (why := why_notes(area, depth)) else None
            if verdict := reasons[area]:
                folders.add(area)
                verdicts[path] = verdict if path in cited else _unless_cited(path, area, with_cited) or verdict
                break
        else:
            verdicts[path] = (
                _CITED if path in by_path else _SCAFFOLDING if usual_names.is_scaffolding(path) else _UNCITED
            )
    verdicts.update(dict.fromkeys(_conversions([path for path in files if verdicts[path].role == NOTE]), _CONVERSION))
    return NoteFolders(sorted(folders), verdicts, _doubts(verdicts, areas))


def _areas(path: str, wiki: str) -> list[str]:
    """The folders that hold a file, from the widest that does not hold the wiki too."""
    above = [folder for folder in folders_above(path) if not prefix(wiki).startswith(prefix(folder))]
    return above[::-1] or [folder_of(path)]


def _unless_cited(path: str, area: str, with_cited: Collection[str]) -> Verdict | None:
    """Why a file among the notes is none."""
    if usual_names.is_scaffolding(path.removeprefix(prefix(area))) and folder_of(path) == area:
        return _SCAFFOLDING
    if not is_markdown(path) and not path.lower().endswith(_PAPERS) and folder_of(path) not in with_cited:
        return _ATTACHMENT
    return None


def _conversions(notes: Sequence[str]) -> list[str]:
    """Of `tea.pdf` and `tea.md` the Markdown is the note, as it is the quicker to read."""
    converted = {original_of(path) for path in notes if is_markdown(path)}
    return [path for path in notes if not is_markdown(path) and original_of(path) in converted]


def _doubts(verdicts: dict[str, Verdict], areas: dict[str, list[str]]) -> list[Doubt]:
    notes = sum(verdict.role == NOTE for verdict in verdicts.values())
    uncited = Counter(areas[path][0] for path, verdict in verdicts.items() if verdict is _UNCITED and is_markdown(path))
    return [
        Doubt(
            "notes",
            f"nothing cites the {size:,} files in {prefix(area) or 'the root'}; if they are notes, give --notes",
        )
        for area, size in uncited.most_common(1)
        if size >= max(_FEWEST_UNCITED, 4 * notes) and usual_names.plain(area) != "docs"
    ]
