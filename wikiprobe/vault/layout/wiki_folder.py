"""Which folder is the wiki, and which of the folders in it are no part of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.text.names import last_segment
from wikiprobe.text.paths import folder_of, folders_above, is_markdown, prefix
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.layout import usual_names
from wikiprobe.vault.layout.folder_sample import Folder
from wikiprobe.vault.layout.model import Doubt
from wikiprobe.vault.layout.weave import Weaves

_NEARLY_ALL = 0.85
_RIVAL = 0.5  # of the largest wiki's compiled files
_SMALLEST_RIVAL = 3
_WORTH_A_DOUBT = 0.2  # of the wiki's files
_FEWEST_FOR_A_DOUBT = 6
_DWARFED = 0.25
_SOME, _HALF = 0.25, 0.5
_RAW_LENGTH = 2  # times a page's, and twice that for a file with a page's fields
_SHARED_FIELDS = 3


class WikiFolder(NamedTuple):
    path: str
    why: str
    doubts: Sequence[Doubt] = ()


def choose_wiki(weaves: Weaves, usual: str | None) -> WikiFolder | None:
    """`usual` is the folder that the names suggest. None if neither they nor the links show a wiki."""
    found = [members for members in weaves.found if not usual_names.is_in_scaffolding(members[0].path)]
    if not found and usual is None:
        found = weaves.found
    if not found:
        return None if usual is None else WikiFolder(usual, "it has the usual name, and no links show another")
    homes = [_home(weaves, members) for members in found]
    scores = [weaves.score(members) for members in found]
    if usual is not None and _keeps_its_place(weaves, usual, found[0]):
        reasons = ["it has the usual name" if usual else "the usual folders are there"]
        why = ", and ".join(reasons + ["its files link to each other and name sources"] * (usual in homes))
        return WikiFolder(usual, why, _other_wikis(weaves, found, usual))
    tied = [
        number
        for number, score in enumerate(scores)
        if not number or (score >= max(_RIVAL * scores[0], _SMALLEST_RIVAL) and not _holds(homes[0], homes[number]))
    ]
    if not all(_are_linked(found[0], found[number]) for number in tied[1:]):
        choices = [f"{homes[n] or '.'} ({count(sum(len(one.files) for one in found[n]), 'file')})" for n in tied]
        raise CannotMeasure(f"this vault holds more than one wiki; choose with --wiki: {some(choices, 8)}")
    wiki = _home(weaves, [folder for number in tied for folder in found[number]])
    return WikiFolder(wiki, "its files link to each other and name sources", _other_wikis(weaves, found, wiki))


def _other_wikis(weaves: Weaves, found: list[list[Folder]], wiki: str) -> list[Doubt]:
    least = max(
        _WORTH_A_DOUBT * sum(len(one.files) for one in _within(weaves, wiki) if one.linking), _FEWEST_FOR_A_DOUBT
    )
    rests = (
        [one for one in members if not _holds(wiki, one.path) and one.share(one.links_to[one.path]) >= _HALF]
        for members in found
    )
    rivals = [rest for rest in rests if weaves.score(rest) >= least]
    others = some([prefix(_home(weaves, rest)) or "the root" for rest in rivals])
    files = [path for rest in rivals for folder in rest for path in folder.files if is_markdown(path)]
    return [Doubt("pages", f"{others} may be a wiki too, and is not measured; --wiki chooses", files)] if rivals else []


def _keeps_its_place(weaves: Weaves, usual: str, largest: list[Folder]) -> bool:
    """It loses it by being what the others cite, by being all but empty, or to a far larger wiki."""
    own = _within(weaves, usual)
    if not usual:
        return True
    if any(folder in largest for folder in own) and (weaves.score(own) or not all(map(weaves.is_cited, own))):
        return True
    if not weaves.score(own):
        written = [
            path for one in own for path in one.files if is_markdown(path) and not usual_names.is_navigation(path)
        ]
        if not written or any(map(weaves.is_cited, own)):
            return False
    from_files = sum(len(one.files) * one.share(one.naming_a_file) for one in largest if not weaves.is_cited(one))
    return sum(len(folder.files) for folder in own) >= _DWARFED * from_files


def _within(weaves: Weaves, wiki: str) -> list[Folder]:
    return [folder for folder in weaves.folders.values() if _holds(wiki, folder.path)]


def _holds(outer: str, folder: str) -> bool:
    return prefix(folder).startswith(prefix(outer))


def _are_linked(one: list[Folder], other: list[Folder]) -> bool:
    pairs = [(a, b) for a in one for b in other]
    return any(a.links_to[b.path] or b.links_to[a.path] for a, b in pairs) and not any(a.mirrors(b) for a, b in pairs)


def _home(weaves: Weaves, members: list[Folder]) -> str:
    """The smallest folder that holds nearly all of them, and upward while that is only a part of the wiki."""
    weights: Counter[str] = Counter()
    for folder in members:
        weight = weaves.score([folder]) if weaves.is_cited(folder) else len(folder.files) * weaves.is_pointed_at(folder)
        for above in ("", *folders_above(prefix(folder.path) + "file")):
            weights[above] += round(weight * 100)
    home = max((path for path, weight in weights.items() if weight >= _NEARLY_ALL * weights[""]), key=len)
    while home and usual_names.plain(last_segment(home)) != usual_names.WIKI and _is_a_part(weaves, members, home):
        home = folder_of(home)
    return home


def _is_a_part(weaves: Weaves, members: list[Folder], home: str) -> bool:
    parent = folder_of(home)
    inside = [folder for folder in members if _holds(home, folder.path)]
    beside = [folder for folder in _within(weaves, parent) if not _holds(home, folder.path)]
    is_one_kind = all(folder.path == home for folder in inside)
    if woven := [folder for folder in beside if folder in members]:
        return bool(parent) or is_one_kind or any(other.path in one.reaches for one in inside for other in woven)
    return bool(parent) and is_one_kind and not any(map(weaves.is_cited, beside))


def folders_apart(weaves: Weaves, wiki: str) -> list[str] | None:
    """Those in the wiki's folder that hold notes, or, in the vault's root, anything but the wiki.

    None if the links are too few to tell.
    """
    woven = [
        members
        for members in weaves.found
        if any(_holds(wiki, folder.path) for folder in members)
        and not usual_names.is_in_scaffolding(members[0].path.removeprefix(wiki))
    ]
    if not woven:
        return None
    least = _RIVAL * weaves.score(woven[0])
    members = [folder for found in woven if weaves.score(found) >= least for folder in found]
    return list(_apart_in(weaves, wiki, members))


def _apart_in(weaves: Weaves, parent: str, members: list[Folder]) -> Iterator[str]:
    by_child: dict[str, list[Folder]] = {}
    for folder in _within(weaves, parent):
        if child := folder.path[len(prefix(parent)) :].partition("/")[0]:
            by_child.setdefault(child, []).append(folder)
    for child, folders in by_child.items():
        name, size = usual_names.plain(child), sum(len(folder.files) for folder in folders)
        is_woven = sum(len(folder.files) for folder in folders if folder in members) >= _SOME * size
        is_raw = name == "raw" and not any(folder.share(folder.naming_a_file) >= _HALF for folder in folders)
        may_be_compiled = (
            is_woven or name in usual_names.PAGE_FOLDERS or _may_be_compiled(weaves, folders, parent, members[0])
        )
        if is_raw or not may_be_compiled:
            yield prefix(parent) + child
        elif is_woven:
            yield from _apart_in(weaves, prefix(parent) + child, members)


def _may_be_compiled(weaves: Weaves, folders: list[Folder], parent: str, pages: Folder) -> bool:
    """Of a folder that the wiki is not woven with: a source page need not link, but it is no longer than a page."""
    largest = max(folders, key=lambda folder: len(folder.files))
    is_written_alike = len(largest.usual(largest.fields) & pages.usual(pages.fields)) >= _SHARED_FIELDS
    is_long = not largest.sampled or largest.usual_length > _RAW_LENGTH * pages.usual_length * (1 + is_written_alike)
    if parent:
        return not (is_long and weaves.is_cited(largest))
    is_named = usual_names.plain(largest.path.partition("/")[0]) in (*usual_names.SOURCE_FOLDERS, "summaries")
    return is_named and not is_long and (bool(largest.usual(largest.fields)) or not weaves.is_cited(largest))


def about_the_wiki(weaves: Weaves, wiki_files: Container[str]) -> set[str]:
    """The files of the folders that link into the wiki, as logs and reports do. Sources are older than their wiki."""
    inside = {folder.path for folder in weaves.folders.values() if folder.files[0] in wiki_files}
    return {
        path
        for folder in weaves.folders.values()
        if folder.share(max((folder.links_to[target] for target in inside), default=0)) >= _SOME
        for path in folder.files
    }
