"""Which folder is the wiki, where neither a flag nor a compiler says so."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from posixpath import commonpath
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.text.paths import folder_of, is_markdown, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.linked import FolderLinks
from wikiprobe.vault.layout.model import Doubt
from wikiprobe.vault.layout.samples import Folder

_SMALLEST_RIVAL = 6  # Fewer files outside the wiki are no second wiki.


class WikiFolder(NamedTuple):
    path: str
    why: str


def holds(outer: str, folder: str) -> bool:
    return prefix(folder).startswith(prefix(outer))


def several_wikis(sizes: Iterable[tuple[str, int]]) -> CannotMeasure:
    choices = [f"{folder or '.'} ({count(size, 'file')})" for folder, size in sizes]
    return CannotMeasure(f"this vault holds more than one wiki; choose with --wiki: {some(choices, 8)}")


def wiki_by_links(links: FolderLinks) -> WikiFolder | None:
    """Take the largest group of folders that link to each other. A rival of half its size is a choice to be made."""
    usual = [folder for folder in links.folders if not usual_names.is_in_scaffolding(folder.path)]
    found = links.wikis(usual) or links.wikis(links.folders)
    if not found:
        return None
    home = _home(links, found[0])
    rivals = [one for one in found[1:] if _is_a_rival(links, one, links.size(found[0]))]
    if rivals := [one for one in rivals if not home or not holds(home, _home(links, one))]:
        raise several_wikis((_home(links, one), _file_count(one)) for one in (found[0], *rivals))
    return WikiFolder(home, "its files link to each other and name sources")


def rival_wikis(links: FolderLinks, wiki: Collection[Folder], others: Sequence[Folder]) -> list[Doubt]:
    """Doubt the declared wiki if the links show another among `others` that has at least half as many files."""
    others = [folder for folder in others if not usual_names.is_in_scaffolding(folder.path)]
    size = _file_count([folder for folder in wiki if not links.holds_notes(folder)])
    rivals = [
        rival
        for rival in links.wikis(others)
        if _is_a_rival(links, rival, size) and (links.size(rival) >= _SMALLEST_RIVAL or not size)
    ]
    if not rivals:
        return []
    named = some([prefix(commonpath([one.path for one in rival])) or "the root" for rival in rivals])
    files = sorted(path for rival in rivals for folder in rival for path in folder.files if is_markdown(path))
    text = f'{named} may be a wiki too, and is not measured; --wiki chooses, or "other" under [roles] says it is none'
    return [Doubt("pages", text, files)]


def _is_a_rival(links: FolderLinks, members: Sequence[Folder], size: float) -> bool:
    is_woven = any(links.origin_places(one) and links.links_into(one, members) >= 0.5 for one in members)
    return is_woven and 2 * links.size(members) >= size


def _file_count(folders: Iterable[Folder]) -> int:
    return sum(len(folder.files) for folder in folders)


def _home(links: FolderLinks, members: Sequence[Folder]) -> str:
    """A single folder such as `kb/topics` is only a part of its wiki, unless notes lie beside it."""
    members = [one for one in members if links.is_wanted(one, members)] or members
    home = commonpath([folder.path for folder in members])
    parent = folder_of(home)
    beside = [folder for folder in links.folders if holds(parent, folder.path) and not holds(home, folder.path)]
    return parent if parent and len(members) == 1 and not any(map(links.holds_notes, beside)) else home
