"""Which of the files outside the wiki are notes: those that it cites, and those that lie among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

from wikiprobe.text.paths import folder_of, folders_above, is_markdown, needs_conversion, prefix
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.model import NOTE, OTHER, Doubt, FileRole
from wikiprobe.vault.sources.note_finder import original_of

_MANY = 0.2  # of a folder's files, or of all that are cited
_FEWEST_UNCITED = 5
_CITED = FileRole(NOTE, "the wiki cites it")
_UNCITED = FileRole(OTHER, "nothing cites it, and it is not among cited files")
_SCAFFOLDING = FileRole(OTHER, "it is about the vault, and nothing cites it")
_ELSEWHERE = FileRole(OTHER, "outside the wiki and the folders of notes")
_CONVERSION = FileRole(OTHER, "another form of a note that is counted")
_ATTACHMENT = FileRole(OTHER, "not Markdown, and nothing cites it")


class NoteFolders(NamedTuple):
    folders: list[str]
    roles: dict[str, FileRole]
    doubts: list[Doubt]
    only_if_cited: set[str]


def no_notes(files: Sequence[str]) -> NoteFolders:
    return NoteFolders([], dict.fromkeys(files, _ELSEWHERE), [], set())


def notes_in(files: Sequence[str], folders: list[str], *, by_flag: bool, by_known_rules: bool) -> NoteFolders:
    """Without `folders`, all that lies outside the wiki and is not about the vault itself."""
    note = FileRole(NOTE, "--notes" if by_flag else "the folder's name" if folders else "outside the wiki")
    holders = tuple(map(prefix, folders))
    if folders:
        roles = {path: note if path.startswith(holders) else _ELSEWHERE for path in files}
    else:
        roles = {path: _SCAFFOLDING if usual_names.is_scaffolding(path) else note for path in files}
    doubtful = {path for path in files if not is_markdown(path)}
    if by_flag and not by_known_rules:  # so that naming the folders that were found changes no count
        _set_conversions_aside(roles)
        doubtful = {path for path in doubtful if not _is_a_paper(path) and ("" in folders or needs_conversion(path))}
        doubtful.update(
            path
            for folder in folders
            for path in files
            if folder and path.startswith(prefix(folder)) and _is_about_the_folder(path, folder)
        )
    else:  # The plugin saves what it read in `tea.pdf` as `tea.pdf.md`, and goes on citing the PDF.
        beside = [path + ".md" for path in files if needs_conversion(path) and roles[path] is note]
        roles.update({path: _CONVERSION for path in beside if path in roles})
    return NoteFolders(folders, roles, [], {path for path in doubtful if roles[path] is note})


def find_notes(
    files: Sequence[str], cited: Collection[str], by_path: Collection[str], wiki_files: Iterable[str]
) -> NoteFolders:
    """`by_path` are those of the cited files that no mere namesake could have been taken for."""
    cited, by_path = (
        {path for path in paths if "/" in path or not usual_names.is_scaffolding(path)} for paths in (cited, by_path)
    )
    of_the_wiki = {folder for path in wiki_files for folder in folders_above(path)}
    areas = {path: _areas(path, of_the_wiki) for path in files}
    sizes = Counter(area for path in files if is_markdown(path) or path in cited for area in areas[path])
    hits = Counter(area for path in cited for area in areas[path])
    sure = Counter(area for path in by_path for area in areas[path])

    def why_notes(area: str, depth: int) -> str | None:
        is_named = not depth and usual_names.plain(area.rpartition("/")[2]) in usual_names.NOTE_FOLDERS
        is_main = not depth and hits[area] >= _MANY * len(cited) and (sure[area] or hits[area] > 1)
        if hits[area] and (is_named or is_main or hits[area] >= max(_MANY * sizes[area], min(2, sizes[area]))):
            return f"the wiki cites files in {prefix(area) or 'the root'}"
        return "the folder's name; nothing cites them" if is_named and not cited else None

    roles, folders = {}, set()
    with_cited = set(map(folder_of, cited))
    reasons: dict[str, FileRole | None] = {}
    for path in files:
        for depth, area in enumerate(areas[path]):
            if area not in reasons:
                reasons[area] = FileRole(NOTE, why) if (why := why_notes(area, depth)) else None
            if verdict := reasons[area]:
                folders.add(area)
                roles[path] = verdict if path in cited else _unless_cited(path, area, with_cited) or verdict
                break
        else:
            roles[path] = _CITED if path in by_path else _SCAFFOLDING if usual_names.is_scaffolding(path) else _UNCITED
    _set_conversions_aside(roles)
    return NoteFolders(sorted(folders), roles, _doubts(roles, areas), set())


def _areas(path: str, of_the_wiki: Container[str]) -> list[str]:
    """The folders that hold a file, from the widest that does not hold the wiki too."""
    above = [folder for folder in folders_above(path) if folder not in of_the_wiki]
    return above[::-1] or [folder_of(path)]


def _unless_cited(path: str, area: str, with_cited: Collection[str]) -> FileRole | None:
    """Why a file among the notes is none."""
    if _is_about_the_folder(path, area):
        return _SCAFFOLDING
    if not is_markdown(path) and not _is_a_paper(path) and folder_of(path) not in with_cited:
        return _ATTACHMENT
    return None


def _is_about_the_folder(path: str, folder: str) -> bool:
    """Its README, or a text among its pictures."""
    inner = path.removeprefix(prefix(folder))
    if "/" not in inner:
        return usual_names.is_scaffolding(inner)
    return is_markdown(path) and usual_names.has_folder(folder_of(inner), usual_names.ATTACHMENT_FOLDERS)


def _is_a_paper(path: str) -> bool:
    """A text or HTML file that nothing cites is as often a part of some program."""
    return path.lower().endswith((".pdf", ".docx"))


def _set_conversions_aside(roles: dict[str, FileRole]) -> None:
    """Of `tea.pdf` and `tea.md` the Markdown is the note, as it is the quicker to read."""
    notes = [path for path, found in roles.items() if found.role == NOTE]
    converted = {original_of(path) for path in notes if is_markdown(path)}
    roles.update({path: _CONVERSION for path in notes if not is_markdown(path) and original_of(path) in converted})


def _doubts(roles: dict[str, FileRole], areas: dict[str, list[str]]) -> list[Doubt]:
    notes = sum(verdict.role == NOTE for verdict in roles.values())
    uncited = Counter(areas[path][0] for path, verdict in roles.items() if verdict is _UNCITED and is_markdown(path))
    return [
        Doubt(
            "notes",
            f"nothing cites the {size:,} files in {prefix(area) or 'the root'}; if they are notes, give --notes",
        )
        for area, size in uncited.most_common(1)
        if size >= max(_FEWEST_UNCITED, 4 * notes) and usual_names.plain(area) != "docs"
    ]
